import { copyBytes } from '@verbline/core/socket/receive-buffer';
import { fieldsOf } from './layout.js';
import { EMPTY } from './memory.js';

const NOTHING = fieldsOf(EMPTY);
/** All connections read into this, and copy out what they keep before the next read. */
const scratch = fieldsOf(Buffer.allocUnsafeSlow(256 * 1024));
/** After a long segment another is likely, so only enough for its header is read here. */
const shortScratch = scratch.bytes.subarray(0, 1024);
const LONG_SEGMENT = 128 * 1024;
/** With this much of a segment to come, a read straight into it saves more than the system call costs. */
const DIRECT_FROM = 32 * 1024;

/** Turns a stream's reads into the runs of bytes that a parser asks for. */
export class Input {
  /** After `take`, the run begins in this at `at`. It is valid until the next read of any connection. */
  run = NOTHING;
  at = 0;
  /** Bytes that have arrived since the stream began. */
  received = 0;
  unread = 0;
  #chunk = NOTHING;
  #offset = 0;
  /** The run that spans reads. */
  #target: Buffer | undefined;
  #filled = 0;
  /** The rest of `#target`, while the connection is reading into it. */
  #direct: Buffer | undefined;
  #wasLong = false;

  /** Where the connection should put its next read. */
  readonly nextBuffer = (): Buffer => {
    const target = this.#target;
    const isDirect = target !== undefined && this.unread === 0 && target.length - this.#filled >= DIRECT_FROM;
    this.#direct = isDirect ? target.subarray(this.#filled) : undefined;
    return this.#direct ?? (this.#wasLong ? shortScratch : scratch.bytes);
  };

  /** The bytes are only borrowed, until `keep`. */
  push(chunk: Buffer, length = chunk.length): void {
    this.received += length;
    if (chunk === this.#direct) {
      this.#filled += length;
      return;
    }
    if (this.unread > 0) this.#chunk = fieldsOf(Buffer.concat([this.#rest(), chunk.subarray(0, length)]));
    else this.#chunk = chunk === scratch.bytes || chunk === shortScratch ? scratch : fieldsOf(chunk);
    this.#offset = 0;
    this.unread += length;
  }

  /** Copies what has not been taken, and lets go of the rest. */
  keep(): void {
    this.run = NOTHING;
    this.#chunk = this.unread === 0 ? NOTHING : fieldsOf(Buffer.from(this.#rest()));
    this.#offset = 0;
  }

  /** False if the bytes are not all here; the next call must then ask for as many. */
  take(length: number): boolean {
    if (this.#target === undefined && length <= this.unread) {
      this.run = this.#chunk;
      this.at = this.#offset;
      this.#offset += length;
      this.unread -= length;
      return true;
    }
    if (this.#target === undefined && this.unread === 0) return false;
    const target = this.#target ?? Buffer.allocUnsafe(length);
    if (!this.#gather(target)) return false;
    this.run = fieldsOf(target);
    this.at = 0;
    return true;
  }

  /** As `take`, for a parser that is in no hurry. */
  *read(length: number): Generator<'more', Buffer> {
    while (!this.take(length)) yield 'more';
    return this.run.bytes.subarray(this.at, this.at + length);
  }

  /** False if `segment` is not full yet; the next call must then pass it again. */
  fill(segment: Buffer): boolean {
    this.#wasLong = segment.length >= LONG_SEGMENT;
    return this.#gather(segment);
  }

  #rest(): Buffer {
    return this.#chunk.bytes.subarray(this.#offset, this.#offset + this.unread);
  }

  #gather(target: Buffer): boolean {
    const count = Math.min(target.length - this.#filled, this.unread);
    const to = this.#filled;
    copyBytes(this.#chunk.bytes, this.#offset, target, to, count);
    this.#offset += count;
    this.unread -= count;
    const isFull = to + count === target.length;
    this.#filled = isFull ? 0 : to + count;
    this.#target = isFull ? undefined : target;
    return isFull;
  }
}
