// A client's first login to a monitor. Each connection logs in afresh, so no ticket is kept or renewed.
import { type CipherKey, createCipheriv, createDecipheriv } from 'node:crypto';
import { VerblineError } from '@verbline/core';
import { type AuthOutcome, Decoder, Encoder } from '@verbline/messenger/internal';

const CIPHER = 'aes-128-cbc';
const IV = Buffer.from('cephsageyudagreg');
const MAGIC = 0xff009cad8826aa55n;
const KEY_TYPE_AES = 1;
const KEY_BYTES = 16;
const GET_AUTH_SESSION_KEY = 0x0100;
/** With an older version the login succeeds, and then the monitor hangs up on the first command. */
const AUTHENTICATE_VERSION = 3;
const AUTH_SERVICE = 32;

/** The secret in a keyring's key or a session key. */
export function decodeKey(bytes: Buffer | Decoder): Buffer {
  const decoder = bytes instanceof Decoder ? bytes : new Decoder(bytes);
  const type = decoder.u16();
  decoder.utime();
  const secret = decoder.bytes(decoder.u16());
  if (type !== KEY_TYPE_AES || secret.length !== KEY_BYTES) throw notProven('its session key is not AES-128');
  return secret;
}

function seal(key: CipherKey, plain: Buffer): Buffer {
  const cipher = createCipheriv(CIPHER, key, IV);
  const sealed = Buffer.concat([cipher.update(new Encoder().u8(1).u64(MAGIC).bytes(plain).finish()), cipher.final()]);
  return new Encoder().blob(sealed).finish();
}

function unseal(key: CipherKey, from: Decoder): Decoder {
  const decipher = createDecipheriv(CIPHER, key, IV);
  const sealed = from.blob();
  try {
    const plain = new Decoder(Buffer.concat([decipher.update(sealed), decipher.final()]));
    plain.u8();
    if (plain.u64() === MAGIC) return plain;
  } catch {
    // Bad padding says the same as a bad magic number.
  }
  throw notProven('its ticket does not open with our key');
}

export function proofOf(key: CipherKey, serverChallenge: bigint, clientChallenge: bigint): bigint {
  const sealed = seal(key, new Encoder().u64(serverChallenge).u64(clientChallenge).finish());
  return [0, 8, 16, 24].reduce((proof, at) => proof ^ sealed.readBigUInt64LE(at), 0n);
}

export function answerChallenge(key: CipherKey, payload: Buffer, clientChallenge: bigint): Buffer {
  const challenge = new Decoder(payload);
  challenge.u8();
  const proof = proofOf(key, challenge.u64(), clientChallenge);
  const request = new Encoder().u16(GET_AUTH_SESSION_KEY).u8(AUTHENTICATE_VERSION).u64(clientChallenge).u64(proof);
  const withNoOldTicket = request.u8(1).u64(0).blob(Buffer.alloc(0));
  return withNoOldTicket.u32(AUTH_SERVICE).finish();
}

/** Only a monitor that holds our key can have made this reply. */
export function openReply(key: CipherKey, payload: Buffer): AuthOutcome {
  const reply = new Decoder(payload);
  if (reply.u16() !== GET_AUTH_SESSION_KEY || reply.s32() !== 0) throw notProven('it sent no ticket');
  reply.u8();
  if (reply.u32() !== 1 || reply.u32() !== AUTH_SERVICE) throw notProven('it sent tickets that were not asked for');
  reply.u8();
  const grant = unseal(key, reply);
  grant.u8();
  const sessionKey = decodeKey(grant);
  // The ticket itself is only of use for renewing.
  reply.bool();
  reply.blob();
  const secret = reply.blob();
  return {
    sessionKey,
    connectionSecret: secret.length > 0 ? unseal(sessionKey, new Decoder(secret)).blob() : undefined,
  };
}

function notProven(reason: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_AUTH', `The monitor did not prove that it holds our key: ${reason}`, {
    hint: "Check that mon_host names this keyring's cluster.",
  });
}
