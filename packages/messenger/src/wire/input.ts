import { EMPTY } from './layout.js';

/** All connections read into this, and copy out what they keep before the next read. */
const scratch = Buffer.allocUnsafeSlow(256 * 1024);
/** After a long segment another is likely, so only enough for its header is read here. */
const shortScratch = scratch.subarray(0, 1024);
const LONG_SEGMENT = 128 * 1024;
/** With this much of a segment to come, a read straight into it saves more than the system call costs. */
const DIRECT_FROM = 32 * 1024;

/** A loop copies this many bytes in the time that it takes to make a view of them. */
const LOOP_UP_TO = 96;

const POOL = { size: 128 * 1024, from: 512, to: 16 * 1024 };
let pool = EMPTY;
let poolUsed = 0;

/** Middling segments share a pool, since an `ArrayBuffer` for each costs more than the rest of the message. */
export function allocateSegment(length: number): Buffer {
  if (length < POOL.from || length > POOL.to) return length === 0 ? EMPTY : Buffer.allocUnsafe(length);
  if (poolUsed + length > pool.length) {
    pool = Buffer.allocUnsafeSlow(POOL.size);
    poolUsed = 0;
  }
  const start = poolUsed;
  poolUsed += (length + 7) & ~7;
  return pool.subarray(start, start + length);
}

/** Turns a stream's reads into the runs of bytes that a parser asks for. */
export class Input {
  /** After `take`, the run begins at `buffer[at]`. It is valid until the next read of any connection. */
  buffer = EMPTY;
  at = 0;
  /** Bytes that have arrived since the stream began. */
  received = 0;
  #chunk = EMPTY;
  #offset = 0;
  #end = 0;
  /** The run that spans reads. */
  #target: Buffer | undefined;
  #filled = 0;
  /** The rest of `#target`, while the connection is reading into it. */
  #direct: Buffer | undefined;
  #wasLong = false;

  get unread(): number {
    return this.#end - this.#offset;
  }

  /** Where the connection should put its next read. */
  nextBuffer(): Buffer {
    const target = this.#target;
    const isDirect = target !== undefined && this.unread === 0 && target.length - this.#filled >= DIRECT_FROM;
    this.#direct = isDirect ? target.subarray(this.#filled) : undefined;
    return this.#direct ?? (this.#wasLong ? shortScratch : scratch);
  }

  /** The bytes are only borrowed, until `keep`. */
  push(chunk: Buffer, length = chunk.length): void {
    this.received += length;
    if (chunk === this.#direct) {
      this.#filled += length;
    } else if (this.unread > 0) {
      this.#use(Buffer.concat([this.#chunk.subarray(this.#offset, this.#end), chunk.subarray(0, length)]));
    } else {
      this.#use(chunk, length);
    }
  }

  /** Copies what has not been taken, and lets go of the rest. */
  keep(): void {
    this.buffer = EMPTY;
    this.#use(this.unread === 0 ? EMPTY : Buffer.from(this.#chunk.subarray(this.#offset, this.#end)));
  }

  /** False if the bytes are not all here; the next call must then ask for as many. */
  take(length: number): boolean {
    if (this.#target === undefined && length <= this.unread) {
      this.buffer = this.#chunk;
      this.at = this.#offset;
      this.#offset += length;
      return true;
    }
    if (this.#target === undefined && this.unread === 0) return false;
    const target = this.#target ?? Buffer.allocUnsafe(length);
    if (!this.#gather(target)) return false;
    this.buffer = target;
    this.at = 0;
    return true;
  }

  /** The first `length` bytes of the run last taken. */
  view(length: number): Buffer {
    return this.buffer.subarray(this.at, this.at + length);
  }

  /** False if `segment` is not full yet; the next call must then pass it again. */
  fill(segment: Buffer): boolean {
    this.#wasLong = segment.length >= LONG_SEGMENT;
    return this.#gather(segment);
  }

  #gather(target: Buffer): boolean {
    const count = Math.min(target.length - this.#filled, this.unread);
    const chunk = this.#chunk;
    const from = this.#offset;
    const to = this.#filled;
    if (count > LOOP_UP_TO) target.set(new Uint8Array(chunk.buffer, chunk.byteOffset + from, count), to);
    else for (let at = 0; at < count; at++) target[to + at] = chunk[from + at] as number;
    this.#offset += count;
    const isFull = this.#filled + count === target.length;
    this.#filled = isFull ? 0 : this.#filled + count;
    this.#target = isFull ? undefined : target;
    return isFull;
  }

  #use(chunk: Buffer, end = chunk.length): void {
    this.#chunk = chunk;
    this.#offset = 0;
    this.#end = end;
  }
}
