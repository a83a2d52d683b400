// The fixed parts of msgr2.1: the banner, a frame's preamble and a message's header.
import { VerblineError } from '@verbline/core';
import { escapeText } from '@verbline/core/internal';
import { crc, PREAMBLE_SEED } from './crc.js';
import { Encoder } from './encoding.js';

export const EMPTY: Buffer = Buffer.alloc(0);
export const PREAMBLE_SIZE = 32;
export const HEADER_SIZE = 41;
export const MESSAGE_TAG = 17;
export const LAST_TAG = 20;
export const LATE_COMPLETE = 0x0e;
export const LATE_ABORTED = 0x01;
export const MAX_CONTROL_SIZE = 64 * 1024;

/** Flags in the header's reserved field. A first chunk's header is followed by the lengths of the whole message. */
export const FIRST_CHUNK = 0x10;
export const LENGTHS_SIZE = 12;
/** Front, middle and data have the CRC-32 of Ethernet, which is computed several times as fast as CRC32C. */
export const IEEE_CRC = 0x40;

export const BANNER_PREFIX = Buffer.from('ceph v2\n');
export const REVISION_1 = 1n;
export const BANNER = new Encoder().bytes(BANNER_PREFIX).u16(16).u64(REVISION_1).u64(0).finish();

/** Explains an opening that is not msgr2's. */
export function bannerError(opening: Buffer): VerblineError {
  const text = opening.toString('latin1');
  if (text.startsWith('ceph v0')) {
    return new VerblineError('ERR_VERBLINE_MSGR_V1', 'The peer speaks only msgr v1 on this port', {
      hint: 'Use its v2 port, which for a monitor is 3300; `ceph mon enable-msgr2` turns that on.',
    });
  }
  const isTls = opening[0] === 0x16 && opening[1] === 0x03;
  const what = isTls ? 'TLS, which this end does not use' : `"${escapeText(text)}", which is not msgr2's banner`;
  return new VerblineError('ERR_VERBLINE_PROTOCOL', `The peer opened with ${what}`, {
    hint: 'Check that the address is a messenger, and that both ends have the same ms_type and agree on `tls`.',
  });
}

/** A message as it goes on the wire, but for the acknowledgement that it carries. */
export interface WireMessage {
  seq: number;
  tid: number;
  /** The top bit of the tid, which marks a message whose sender waits for a reply. */
  isRequest: boolean;
  type: number;
  priority: number;
  version: number;
  compatVersion: number;
  flags: number;
  credit: number;
  /** The message of which this is a chunk. */
  whole?: WireMessage;
  front: Uint8Array;
  middle: Uint8Array;
  data: Uint8Array;
}

// These are Buffer's methods without the checks of arguments, which cost more than the rest of a small frame.

export function put16(to: Uint8Array, at: number, value: number): void {
  to[at] = value;
  to[at + 1] = value >>> 8;
}

export function put32(to: Uint8Array, at: number, value: number): void {
  to[at] = value;
  to[at + 1] = value >>> 8;
  to[at + 2] = value >>> 16;
  to[at + 3] = value >>> 24;
}

export function get16(from: Uint8Array, at: number): number {
  return (from[at] as number) | ((from[at + 1] as number) << 8);
}

/** Signed, as CRCs are here. */
export function get32(from: Uint8Array, at: number): number {
  return get16(from, at) | (get16(from, at + 2) << 16);
}

const WORD = 2 ** 32;
const REQUEST_BIT = 1 << 31;

/** Keeps the 53 bits that a number can hold. */
function get64(from: Uint8Array, at: number): number {
  const high = get32(from, at + 4) & 0x1fffff;
  const low = get32(from, at) >>> 0;
  return high === 0 ? low : high * WORD + low;
}

function put64(to: Uint8Array, at: number, value: number, highBits: number): void {
  put32(to, at, value);
  put32(to, at + 4, (value / WORD) | highBits);
}

/** Writes a preamble, and gives its count of segments, which leaves out empty ones at the end. */
export function putPreamble(
  to: Uint8Array,
  at: number,
  tag: number,
  head: number,
  front: number,
  middle: number,
  data: number,
): number {
  const count = data > 0 ? 4 : middle > 0 ? 3 : front > 0 ? 2 : 1;
  to[at] = tag;
  to[at + 1] = count;
  put32(to, at + 2, head);
  put16(to, at + 6, 8);
  put32(to, at + 8, front);
  put16(to, at + 12, count > 1 ? 8 : 0);
  put32(to, at + 14, middle);
  put16(to, at + 18, count > 2 ? 8 : 0);
  put32(to, at + 20, data);
  put16(to, at + 24, count > 3 ? 4096 : 0);
  put16(to, at + 26, 0);
  put32(to, at + 28, crc(PREAMBLE_SEED, to, at, at + 28));
  return count;
}

export function putHeader(to: Uint8Array, at: number, message: WireMessage, ackSeq: number, flags = 0): void {
  put64(to, at, message.seq, 0);
  put64(to, at + 8, message.tid, message.isRequest ? REQUEST_BIT : 0);
  put16(to, at + 16, message.type);
  put16(to, at + 18, message.priority);
  put16(to, at + 20, message.version);
  put32(to, at + 22, message.credit);
  put16(to, at + 26, 0);
  put64(to, at + 28, ackSeq, 0);
  to[at + 36] = 1;
  put16(to, at + 37, message.compatVersion);
  put16(to, at + 39, flags);
}

/** The header of the message that is being read. One serves for all of a connection's messages. */
export class Header {
  seq = 0;
  tid = 0;
  isRequest = false;
  type = 0;
  priority = 0;
  version = 0;
  ackSeq = 0;
  compatVersion = 0;
  flags = 0;
  credit = 0;
  /** Those of the whole message, in a first chunk. */
  readonly lengths = { front: 0, middle: 0, data: 0 };

  read(from: Uint8Array, at: number): void {
    this.seq = get64(from, at);
    this.tid = get64(from, at + 8);
    this.isRequest = (from[at + 15] as number) >= 0x80;
    this.type = get16(from, at + 16);
    this.priority = get16(from, at + 18);
    this.version = get16(from, at + 20);
    this.ackSeq = get64(from, at + 28);
    this.compatVersion = get16(from, at + 37);
  }

  /** Gives the size that the header must have. */
  readExtensions(from: Uint8Array, at: number): number {
    this.credit = get32(from, at + 22) >>> 0;
    this.flags = get16(from, at + 39);
    if ((this.flags & FIRST_CHUNK) === 0) return HEADER_SIZE;
    this.lengths.front = get32(from, at + HEADER_SIZE) >>> 0;
    this.lengths.middle = get32(from, at + HEADER_SIZE + 4) >>> 0;
    this.lengths.data = get32(from, at + HEADER_SIZE + 8) >>> 0;
    return HEADER_SIZE + LENGTHS_SIZE;
  }
}
