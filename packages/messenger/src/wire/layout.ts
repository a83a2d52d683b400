// The fixed parts of msgr2.1: a frame's preamble and a message's header.
import { corruptionError, protocolError, tooLargeError } from '../errors.js';
import { crc, PREAMBLE_SEED } from './crc.js';
import { type Block, EMPTY } from './memory.js';

export const PREAMBLE_SIZE = 32;
const HEADER_SIZE = 41;
const MESSAGE_TAG = 17;
export const LATE_COMPLETE = 0x0e;
const LATE_ABORTED = 0x01;
const LAST_TAG = 20;
const MAX_HEAD_SIZE = 64 * 1024;

/** A flag in the header's reserved field. A first chunk's header is followed by the lengths of the whole message. */
export const FIRST_CHUNK = 0x10;
const LENGTHS_SIZE = 12;

const WORD = 2 ** 32;
const REQUEST_BIT = 1 << 31;

/** Bytes, and a view of the same bytes for their numbers. */
export interface Fields {
  bytes: Buffer;
  fields: DataView;
}

export function fieldsOf(bytes: Buffer): Fields {
  return { bytes, fields: new DataView(bytes.buffer, bytes.byteOffset, bytes.length) };
}

/** A message's header, but for the acknowledgement that it carries. */
export class Header {
  seq = 0;
  tid = 0;
  /** The top bit of the tid, which marks a message whose sender waits for a reply. */
  isRequest = false;
  type = 0;
  priority = 0;
  version = 1;
  compatVersion = 0;
  /** These three are 0 unless both ends are verbline. */
  flags = 0;
  credit = 0;
  /** KiB that the sender has waiting, if this frame took the last of its credit. */
  wanted = 0;
}

export interface WireMessage extends Header {
  front: Uint8Array;
  middle: Uint8Array;
  data: Uint8Array;
  /** The message of which this is a chunk. */
  whole?: WireMessage;
  /** The memory that the segments lie in, if it is ours. */
  block?: Block;
  /** The segments may be their owner's again before a connection has written them. */
  mustCopy?: boolean;
}

/** `of` is the message, unless it is a control frame's. */
export function putPreamble(to: Fields, at: number, tag: number, head: number, of?: WireMessage): void {
  const { bytes, fields } = to;
  const front = of ? of.front.length : 0;
  const middle = of ? of.middle.length : 0;
  const data = of ? of.data.length : 0;
  // The count of segments leaves out empty ones at the end.
  const count = data > 0 ? 4 : middle > 0 ? 3 : front > 0 ? 2 : 1;
  fields.setUint8(at, tag);
  fields.setUint8(at + 1, count);
  fields.setUint32(at + 2, head, true);
  fields.setUint16(at + 6, 8, true);
  fields.setUint32(at + 8, front, true);
  fields.setUint16(at + 12, count > 1 ? 8 : 0, true);
  fields.setUint32(at + 14, middle, true);
  fields.setUint16(at + 18, count > 2 ? 8 : 0, true);
  fields.setUint32(at + 20, data, true);
  fields.setUint32(at + 24, count > 3 ? 4096 : 0, true);
  fields.setInt32(at + 28, crc(PREAMBLE_SEED, bytes, at, at + 28), true);
}

/** The size of a message's header. */
export function headerSize({ flags }: Header): number {
  return flags & FIRST_CHUNK ? HEADER_SIZE + LENGTHS_SIZE : HEADER_SIZE;
}

/** Writes a message's preamble, and its header of `size` bytes. */
export function putHeader(memory: Fields, start: number, message: WireMessage, size: number, ackSeq: number): void {
  const to = memory.fields;
  const at = start + PREAMBLE_SIZE;
  putPreamble(memory, start, MESSAGE_TAG, size, message);
  to.setUint32(at, message.seq, true);
  to.setUint32(at + 4, message.seq / WORD, true);
  to.setUint32(at + 8, message.tid, true);
  to.setInt32(at + 12, (message.tid / WORD) | (message.isRequest ? REQUEST_BIT : 0), true);
  to.setUint16(at + 16, message.type, true);
  to.setUint16(at + 18, message.priority, true);
  to.setUint16(at + 20, message.version, true);
  to.setUint32(at + 22, message.credit, true);
  to.setUint16(at + 26, message.wanted, true);
  to.setUint32(at + 28, ackSeq, true);
  to.setUint32(at + 32, ackSeq / WORD, true);
  to.setUint8(at + 36, 1);
  to.setUint16(at + 37, message.compatVersion, true);
  to.setUint16(at + 39, message.flags, true);
  if ((message.flags & FIRST_CHUNK) === 0) return;
  const { front, middle, data } = message.whole as WireMessage;
  [front, middle, data].forEach(({ length }, index) => void to.setUint32(at + HEADER_SIZE + 4 * index, length, true));
}

/** Front, middle and data. */
export type Segments<Item = Buffer> = [Item, Item, Item];
export const SEGMENTS = [0, 1, 2] as const;

/**
 * How far a reader got. `header` comes before the rest of each message is read or given memory, so that the caller
 * can stop there. `aborted` stands for `message` if the sender withdrew it.
 */
export type Step = 'more' | 'control' | 'header' | 'message' | 'aborted';
export type Reader = Generator<Step, never>;

/** The frame that is being read. One serves for all of a connection's frames. */
export class Frame extends Header {
  /** Messages are refused while this is 0, which it is until a session is open. */
  maxMessageSize = 0;
  /** Whether both ends are verbline. */
  isExtended = false;
  /** Whether a segment may have 0 for its checksum, as Ceph's have with `ms_crc_data = false`. */
  allowsZeroCrc = false;
  tag = 0;
  isMessage = false;
  /** Of segments, with the first: a message's header, or a control frame's payload. */
  count = 0;
  headLength = 0;
  payload = EMPTY;
  ackSeq = 0;
  /** Of front, middle and data together. */
  size = 0;
  readonly lengths: Segments<number> = [0, 0, 0];
  /** Those of the whole message, in a first chunk. */
  readonly wholeLengths: Segments<number> = [0, 0, 0];
  /** After `header`, the caller may set any of these to the memory into which that segment is to be read. */
  readonly segments: Segments = [EMPTY, EMPTY, EMPTY];

  readPreamble({ bytes, fields }: Fields, at: number): void {
    if (crc(PREAMBLE_SEED, bytes, at, at + 28) !== fields.getInt32(at + 28, true)) throw corruptionError('preamble');
    const { lengths } = this;
    const tag = fields.getUint8(at);
    const count = fields.getUint8(at + 1);
    if (tag < 1 || tag > LAST_TAG) throw protocolError(`a frame with the unknown tag ${tag}`);
    if (count < 1 || count > (tag === MESSAGE_TAG ? 4 : 1)) throw protocolError(`${count} segments with tag ${tag}`);
    for (let index = 0; index < 3; index++)
      lengths[index] = index + 1 < count ? fields.getUint32(at + 8 + 6 * index, true) : 0;
    if (count > 1 && lengths[count - 2] === 0) throw protocolError('a frame whose last segment is empty');
    this.tag = tag;
    this.isMessage = tag === MESSAGE_TAG;
    this.count = count;
    this.headLength = fields.getUint32(at + 2, true);
    this.size = lengths[0] + lengths[1] + lengths[2];
    if (this.isMessage && this.maxMessageSize === 0) throw protocolError('a message before the session was open');
    if (this.size > this.maxMessageSize) throw tooLargeError(this.size, this.maxMessageSize, 'this end');
    if (this.headLength > MAX_HEAD_SIZE || (this.isMessage && this.headLength < HEADER_SIZE))
      throw protocolError(`a first segment of ${this.headLength} bytes`);
  }

  readHeader(from: DataView, at: number): void {
    this.seq = get64(from, at);
    this.tid = get64(from, at + 8);
    this.isRequest = from.getInt8(at + 15) < 0;
    this.type = from.getUint16(at + 16, true);
    this.priority = from.getUint16(at + 18, true);
    this.version = from.getUint16(at + 20, true);
    this.ackSeq = get64(from, at + 28);
    this.compatVersion = from.getUint16(at + 37, true);
    if (this.isExtended) {
      this.credit = from.getUint32(at + 22, true);
      this.wanted = from.getUint16(at + 26, true);
      this.flags = from.getUint16(at + 39, true);
    }
    if (this.headLength !== headerSize(this)) throw protocolError(`a message header of ${this.headLength} bytes`);
    if ((this.flags & FIRST_CHUNK) === 0) return;
    for (const index of SEGMENTS) this.wholeLengths[index] = from.getUint32(at + HEADER_SIZE + 4 * index, true);
  }

  /** The last step of a message with that late status. */
  end(lateStatus: number): Step {
    const status = lateStatus & 0x0f;
    if (status !== LATE_COMPLETE && status !== LATE_ABORTED) throw corruptionError('late status');
    return status === LATE_ABORTED ? 'aborted' : 'message';
  }
}

/** Keeps the 53 bits that a number can hold. */
function get64(from: DataView, at: number): number {
  const high = from.getInt32(at + 4, true) & 0x1fffff;
  const low = from.getUint32(at, true);
  return high === 0 ? low : high * WORD + low;
}
