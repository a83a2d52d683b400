import { requireInstalled } from '@verbline/core/util/package';

const { crc32, crc32c } = requireInstalled<typeof import('@node-rs/crc32')>('@node-rs/crc32');

/** The tables below get through this many bytes in the time that a call into the library takes. */
const NATIVE_FROM = 128;

export const PREAMBLE_SEED = 0;
export const SEGMENT_SEED = -1;

/** Eight tables of 256 entries, for eight bytes at a step. */
const TABLES = new Int32Array(8 * 256);
for (let index = 0; index < TABLES.length; index++) {
  let sum = index < 256 ? index : (TABLES[index - 256] as number);
  for (let bit = 0; bit < 8; bit++) sum = sum & 1 ? (sum >>> 1) ^ 0x82f63b78 : sum >>> 1;
  TABLES[index] = sum;
}

/** Ceph's CRC32C, which has no final inversion, as a signed 32-bit integer. */
export function crc(seed: number, bytes: Uint8Array, start: number, end: number): number {
  if (end - start >= NATIVE_FROM) return ~crc32c(bytes.subarray(start, end), ~seed >>> 0);
  let sum = seed;
  let at = start;
  for (; at + 8 <= end; at += 8) {
    sum =
      (TABLES[1792 + ((sum ^ (bytes[at] as number)) & 0xff)] as number) ^
      (TABLES[1536 + (((sum >>> 8) ^ (bytes[at + 1] as number)) & 0xff)] as number) ^
      (TABLES[1280 + (((sum >>> 16) ^ (bytes[at + 2] as number)) & 0xff)] as number) ^
      (TABLES[1024 + ((sum >>> 24) ^ (bytes[at + 3] as number))] as number) ^
      (TABLES[768 + (bytes[at + 4] as number)] as number) ^
      (TABLES[512 + (bytes[at + 5] as number)] as number) ^
      (TABLES[256 + (bytes[at + 6] as number)] as number) ^
      (TABLES[bytes[at + 7] as number] as number);
  }
  for (; at < end; at++) sum = (sum >>> 8) ^ (TABLES[(sum ^ (bytes[at] as number)) & 0xff] as number);
  return sum;
}

/** Between verbline's ends a long segment has the CRC-32 of Ethernet, which the library computes twice as fast. */
export function segmentCrc(segment: Uint8Array, isExtended: boolean): number {
  return isExtended && segment.length >= NATIVE_FROM
    ? crc32(segment) | 0
    : crc(SEGMENT_SEED, segment, 0, segment.length);
}
