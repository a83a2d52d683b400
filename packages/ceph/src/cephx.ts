// A client's first login to a monitor. Each connection logs in afresh, so no ticket is kept or renewed.
import { createCipheriv, createDecipheriv, createHmac, createSecretKey, type KeyObject } from 'node:crypto';
import { VerblineError } from '@verbline/core';
import { type AuthOutcome, Decoder, Encoder } from '@verbline/messenger/internal';
import { decryptAes256k } from './aes256k.js';

const CIPHER = 'aes-128-cbc';
const IV = Buffer.from('cephsageyudagreg');
const MAGIC = 0xff009cad8826aa55n;
/** By the number that begins a key. */
const KEY_TYPES = new Map<number, { type: CephxKey['type']; bytes: number }>([
  [1, { type: 'aes', bytes: 16 }],
  [2, { type: 'aes256k', bytes: 32 }],
]);
const Usage = { connectionSecret: 3, sessionKey: 4 };
const GET_AUTH_SESSION_KEY = 0x0100;
/** With an older version the login succeeds, and then the monitor hangs up on the first command. */
const AUTHENTICATE_VERSION = 3;
const AUTH_SERVICE = 32;

/** The secret is a `KeyObject`, so that logging what holds it shows nothing. */
export interface CephxKey {
  type: 'aes' | 'aes256k';
  secret: KeyObject;
}

/** A keyring's key or a session key. For a whole key of a type that we lack, it gives that type's number. */
export function decodeKey(decoder: Decoder): CephxKey | number {
  const number = decoder.u16();
  decoder.utime();
  const secret = decoder.bytes(decoder.u16());
  const known = KEY_TYPES.get(number);
  if (!known) return number;
  if (secret.length < known.bytes) throw notProven('its session key is too short');
  return { type: known.type, secret: createSecretKey(known.type === 'aes' ? secret.subarray(0, known.bytes) : secret) };
}

function decrypt({ type, secret }: CephxKey, usage: number, sealed: Buffer): Buffer | undefined {
  if (type === 'aes256k') return decryptAes256k(secret, usage, sealed);
  const decipher = createDecipheriv(CIPHER, secret, IV);
  try {
    return Buffer.concat([decipher.update(sealed), decipher.final()]);
  } catch {
    // Bad padding says the same as a bad magic number.
    return undefined;
  }
}

function unseal(key: CephxKey, usage: number, from: Decoder): Decoder {
  const plain = decrypt(key, usage, from.blob());
  if (plain && plain.length >= 9 && plain.readBigUInt64LE(1) === MAGIC) return new Decoder(plain.subarray(9));
  throw notProven('its ticket does not open with our key');
}

/** The old type encrypts the challenges. aes256k encrypts at random, so it takes their HMAC. */
export function proofOf({ type, secret }: CephxKey, serverChallenge: bigint, clientChallenge: bigint): bigint {
  const challenges = new Encoder().u64(serverChallenge).u64(clientChallenge).finish();
  const digest = type === 'aes' ? seal(secret, challenges) : createHmac('sha256', secret).update(challenges).digest();
  return [0, 8, 16, 24].reduce((proof, at) => proof ^ digest.readBigUInt64LE(at), 0n);
}

function seal(secret: KeyObject, plain: Buffer): Buffer {
  const cipher = createCipheriv(CIPHER, secret, IV);
  const sealed = Buffer.concat([cipher.update(new Encoder().u8(1).u64(MAGIC).bytes(plain).finish()), cipher.final()]);
  return new Encoder().blob(sealed).finish();
}

export function answerChallenge(key: CephxKey, payload: Buffer, clientChallenge: bigint): Buffer {
  const challenge = new Decoder(payload);
  challenge.u8();
  const proof = proofOf(key, challenge.u64(), clientChallenge);
  const request = new Encoder().u16(GET_AUTH_SESSION_KEY).u8(AUTHENTICATE_VERSION).u64(clientChallenge).u64(proof);
  const withNoOldTicket = request.u8(1).u64(0).blob(Buffer.alloc(0));
  return withNoOldTicket.u32(AUTH_SERVICE).finish();
}

/** Only a monitor that holds our key can have made this reply. */
export function openReply(key: CephxKey, payload: Buffer): AuthOutcome {
  const reply = new Decoder(payload);
  if (reply.u16() !== GET_AUTH_SESSION_KEY || reply.s32() !== 0) throw notProven('it sent no ticket');
  reply.u8();
  if (reply.u32() !== 1 || reply.u32() !== AUTH_SERVICE) throw notProven('it sent tickets that were not asked for');
  reply.u8();
  const grant = unseal(key, Usage.sessionKey, reply);
  grant.u8();
  const sessionKey = decodeKey(grant);
  if (typeof sessionKey === 'number') throw notProven(`its session key has the unknown type ${sessionKey}`);
  // The ticket itself is only of use for renewing.
  reply.bool();
  reply.blob();
  const secret = reply.blob();
  return {
    sessionKey: sessionKey.secret.export(),
    connectionSecret:
      secret.length > 0 ? unseal(sessionKey, Usage.connectionSecret, new Decoder(secret)).blob() : undefined,
  };
}

function notProven(reason: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_AUTH', `The monitor did not prove that it holds our key: ${reason}`, {
    hint: "Check that mon_host names this keyring's cluster.",
  });
}
