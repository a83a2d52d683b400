// AES256-CTS-HMAC-SHA384-192 of RFC 8009, which Ceph calls aes256k. A client of monitors only ever decrypts with it.
import { createDecipheriv, createHmac, type KeyObject, timingSafeEqual } from 'node:crypto';

const BLOCK = 16;
const MAC_BYTES = 24;
const IV = Buffer.alloc(BLOCK);
const ENCRYPTION_KEY = { label: 0xaa, bytes: 32 };
const INTEGRITY_KEY = { label: 0x55, bytes: MAC_BYTES };

/** `usage` separates the keys derived for each kind of message. Undefined if the MAC does not match. */
export function decryptAes256k(secret: KeyObject, usage: number, sealed: Buffer): Buffer | undefined {
  if (sealed.length < BLOCK + MAC_BYTES) return undefined;
  const ciphertext = sealed.subarray(0, -MAC_BYTES);
  const mac = createHmac('sha384', deriveKey(secret, usage, INTEGRITY_KEY))
    .update(IV)
    .update(ciphertext)
    .digest();
  if (!timingSafeEqual(mac.subarray(0, MAC_BYTES), sealed.subarray(-MAC_BYTES))) return undefined;
  // The first block is a random confounder.
  return decryptCts(deriveKey(secret, usage, ENCRYPTION_KEY), ciphertext).subarray(BLOCK);
}

function deriveKey(secret: KeyObject, usage: number, { label, bytes }: typeof ENCRYPTION_KEY): Buffer {
  const input = Buffer.alloc(14);
  input.writeUInt32BE(1, 0);
  input.writeUInt32BE(usage, 4);
  input.writeUInt8(label, 8);
  input.writeUInt32BE(bytes * 8, 10);
  return createHmac('sha384', secret).update(input).digest().subarray(0, bytes);
}

/** CBC with ciphertext stealing (CS3), which Node lacks: the last two blocks are swapped, and the last is cut short. */
function decryptCts(key: Buffer, ciphertext: Buffer): Buffer {
  const cbc = (blocks: Buffer): Buffer => createDecipheriv('aes-256-cbc', key, IV).setAutoPadding(false).update(blocks);
  if (ciphertext.length === BLOCK) return cbc(ciphertext);
  const tailAt = (Math.ceil(ciphertext.length / BLOCK) - 1) * BLOCK;
  const [last, tail] = [ciphertext.subarray(tailAt - BLOCK, tailAt), ciphertext.subarray(tailAt)];
  // The plaintext was padded with zeros, so decrypting the last block alone shows the bytes that were cut.
  const stolen = cbc(last).subarray(tail.length);
  const whole = Buffer.concat([ciphertext.subarray(0, tailAt - BLOCK), tail, stolen, last]);
  return cbc(whole).subarray(0, ciphertext.length);
}
