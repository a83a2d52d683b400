// A client's first login to a monitor. Each connection logs in afresh, so no ticket is kept or renewed.
import { createCipheriv, createDecipheriv, createHmac, createSecretKey, type KeyObject } from 'node:crypto';
import { VerblineError } from '@verbline/core';
import { type AuthOutcome, blob, s32, struct, take, u8, u16, u32, u64 } from '@verbline/messenger/internal';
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
const NO_OLD_TICKET = Buffer.concat([u8(1), u64(0n), u32(0)]);

/** The secret is a `KeyObject`, so that logging what holds it shows nothing. */
export interface CephxKey {
  type: 'aes' | 'aes256k';
  secret: KeyObject;
}

/** A keyring's key or a session key. For a whole key of a type that we lack, it gives that type's number. */
export function decodeKey(bytes: Buffer): CephxKey | number {
  const from = { rest: bytes };
  const { number, length } = struct({ number: u16, created: u64, length: u16 }).read(from);
  const secret = take(from, length);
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

function unseal(key: CephxKey, usage: number, sealed: Buffer): Buffer {
  const plain = decrypt(key, usage, sealed);
  if (plain && plain.length >= 9 && plain.readBigUInt64LE(1) === MAGIC) return plain.subarray(9);
  throw notProven('its ticket does not open with our key');
}

/** The old type encrypts the challenges. aes256k encrypts at random, so it takes their HMAC. */
export function proofOf({ type, secret }: CephxKey, serverChallenge: bigint, clientChallenge: bigint): bigint {
  const challenges = Buffer.concat([u64(serverChallenge), u64(clientChallenge)]);
  const digest = type === 'aes' ? seal(secret, challenges) : createHmac('sha256', secret).update(challenges).digest();
  return [0, 8, 16, 24].reduce((proof, at) => proof ^ digest.readBigUInt64LE(at), 0n);
}

function seal(secret: KeyObject, plain: Buffer): Buffer {
  const cipher = createCipheriv(CIPHER, secret, IV);
  return blob(Buffer.concat([cipher.update(Buffer.concat([u8(1), u64(MAGIC), plain])), cipher.final()]));
}

export function answerChallenge(key: CephxKey, payload: Buffer, own: bigint): Buffer {
  const { challenge } = struct({ version: u8, challenge: u64 }).read({ rest: payload });
  const request = [u16(GET_AUTH_SESSION_KEY), u8(AUTHENTICATE_VERSION), u64(own), u64(proofOf(key, challenge, own))];
  return Buffer.concat([...request, NO_OLD_TICKET, u32(AUTH_SERVICE)]);
}

/** Only a monitor that holds our key can have made this reply. */
export function openReply(key: CephxKey, payload: Buffer): AuthOutcome {
  const reply = { rest: payload };
  if (u16.read(reply) !== GET_AUTH_SESSION_KEY || s32.read(reply) !== 0) throw notProven('it sent no ticket');
  const { count, service } = struct({ version: u8, count: u32, service: u32, ticketVersion: u8 }).read(reply);
  if (count !== 1 || service !== AUTH_SERVICE) throw notProven('it sent tickets that were not asked for');
  const sessionKey = decodeKey(unseal(key, Usage.sessionKey, blob.read(reply)).subarray(1));
  if (typeof sessionKey === 'number') throw notProven(`its session key has the unknown type ${sessionKey}`);
  // The ticket itself is only of use for renewing.
  const { secret } = struct({ isEncrypted: u8, ticket: blob, secret: blob }).read(reply);
  const rest = secret.length > 0 ? unseal(sessionKey, Usage.connectionSecret, blob.read({ rest: secret })) : undefined;
  return { sessionKey: sessionKey.secret.export(), connectionSecret: rest && blob.read({ rest }) };
}

function notProven(reason: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_AUTH', `The monitor did not prove that it holds our key: ${reason}`, {
    hint: "Check that mon_host names this keyring's cluster.",
  });
}
