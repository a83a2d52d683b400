import { corruptionError, protocolError, tooLargeError } from '../errors.js';
import { crc, PREAMBLE_SEED } from './crc.js';
import type { Input } from './input.js';
import {
  EMPTY,
  get32,
  HEADER_SIZE,
  Header,
  LAST_TAG,
  LATE_ABORTED,
  LATE_COMPLETE,
  LENGTHS_SIZE,
  MAX_CONTROL_SIZE,
  MESSAGE_TAG,
  type WireMessage,
} from './layout.js';
import type { Output } from './output.js';

/**
 * How far a reader got. `header` comes before the rest of each message is read or given memory, so that the caller
 * can stop there. `aborted` stands for `message` if the sender withdrew it.
 */
export type Step = 'more' | 'control' | 'header' | 'message' | 'aborted';

export interface FrameWriter {
  control(output: Output, tag: number, payload: Uint8Array): void;
  message(output: Output, message: WireMessage, ackSeq: number, isExtended: boolean): void;
}

/** What the readers of both modes share. The public fields describe the frame that `read` last reported. */
export abstract class FrameReader {
  /** Messages are refused while this is 0, which it is until a session is open. */
  maxMessageSize = 0;
  /** Whether the peer has announced the extensions that use the header's flags. */
  isExtended = false;
  /** Whether a segment may have 0 for its checksum, as Ceph's have with `ms_crc_data = false`. */
  allowsZeroCrc = false;
  tag = 0;
  payload = EMPTY;
  readonly header = new Header();
  /** Of front, middle and data together. */
  size = 0;
  readonly lengths = { front: 0, middle: 0, data: 0 };
  /** After `header`, the caller may set any of these to the memory into which that segment is to be read. */
  front = EMPTY;
  middle = EMPTY;
  data = EMPTY;
  protected count = 0;
  protected headLength = 0;

  /** Throws on a bad frame, after which the stream is of no use. */
  abstract read(input: Input): Step;

  protected readPreamble(from: Uint8Array, at: number): void {
    if (crc(PREAMBLE_SEED, from, at, at + 28) !== get32(from, at + 28)) throw corruptionError('preamble');
    const tag = from[at] as number;
    const count = from[at + 1] as number;
    if (tag < 1 || tag > LAST_TAG) throw protocolError(`a frame with the unknown tag ${tag}`);
    if (count < 1 || count > (tag === MESSAGE_TAG ? 4 : 1)) throw protocolError(`${count} segments with tag ${tag}`);
    if (count > 1 && get32(from, at + 6 * count - 4) === 0) throw protocolError('a frame whose last segment is empty');
    this.tag = tag;
    this.count = count;
    this.headLength = get32(from, at + 2) >>> 0;
    this.lengths.front = count > 1 ? get32(from, at + 8) >>> 0 : 0;
    this.lengths.middle = count > 2 ? get32(from, at + 14) >>> 0 : 0;
    this.lengths.data = count > 3 ? get32(from, at + 20) >>> 0 : 0;
    this.size = this.lengths.front + this.lengths.middle + this.lengths.data;
    this.payload = this.front = this.middle = this.data = EMPTY;
    if (tag !== MESSAGE_TAG) {
      if (this.headLength > MAX_CONTROL_SIZE) throw protocolError(`a control frame of ${this.headLength} bytes`);
      return;
    }
    if (this.maxMessageSize === 0) throw protocolError('a message before the session was open');
    if (this.size > this.maxMessageSize) throw tooLargeError(this.size, this.maxMessageSize, 'this end');
    if (!this.isExtended || this.headLength !== HEADER_SIZE + LENGTHS_SIZE) this.checkHeaderSize(HEADER_SIZE);
  }

  protected checkHeaderSize(expected: number): void {
    if (this.headLength !== expected) throw protocolError(`a message header of ${this.headLength} bytes`);
  }

  protected isAborted(lateStatus: number): boolean {
    const status = lateStatus & 0x0f;
    if (status !== LATE_COMPLETE && status !== LATE_ABORTED) throw corruptionError('late status');
    return status === LATE_ABORTED;
  }
}
