import { requireInstalled } from '@verbline/core/lean';

const { crc32, crc32c } = requireInstalled<typeof import('@node-rs/crc32')>('@node-rs/crc32');

/** A call into the library costs about 500 ns, in which the tables below get through this many bytes. */
const NATIVE_FROM = 256;

export const PREAMBLE_SEED = 0;
export const SEGMENT_SEED = -1;

/** Eight tables of 256 entries, for eight bytes at a step. */
const TABLES = new Int32Array(8 * 256);
const table = (index: number): number => TABLES[index] as number;
for (let byte = 0; byte < 256; byte++) {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0x82f63b78 : crc >>> 1;
  TABLES[byte] = crc;
}
for (let index = 256; index < TABLES.length; index++) {
  TABLES[index] = (table(index - 256) >>> 8) ^ table(table(index - 256) & 0xff);
}

/** Ceph's CRC32C, which has no final inversion, as a signed 32-bit integer. */
export function crc(seed: number, bytes: Uint8Array, start: number, end: number): number {
  if (end - start >= NATIVE_FROM) {
    return ~crc32c(end - start === bytes.length ? bytes : bytes.subarray(start, end), ~seed >>> 0);
  }
  let sum = seed;
  let at = start;
  for (; at + 8 <= end; at += 8) {
    sum =
      table(1792 + ((sum ^ (bytes[at] as number)) & 0xff)) ^
      table(1536 + (((sum >>> 8) ^ (bytes[at + 1] as number)) & 0xff)) ^
      table(1280 + (((sum >>> 16) ^ (bytes[at + 2] as number)) & 0xff)) ^
      table(1024 + ((sum >>> 24) ^ (bytes[at + 3] as number))) ^
      table(768 + (bytes[at + 4] as number)) ^
      table(512 + (bytes[at + 5] as number)) ^
      table(256 + (bytes[at + 6] as number)) ^
      table(bytes[at + 7] as number);
  }
  for (; at < end; at++) sum = (sum >>> 8) ^ table((sum ^ (bytes[at] as number)) & 0xff);
  return sum;
}

/** A short segment has CRC32C even with `isIeee`, since the tables beat the call. */
export function segmentCrc(segment: Uint8Array, isIeee = false): number {
  return isIeee && segment.length >= NATIVE_FROM ? crc32(segment) | 0 : crc(SEGMENT_SEED, segment, 0, segment.length);
}
