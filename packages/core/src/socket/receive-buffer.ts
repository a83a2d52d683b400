import { noteAllocation } from '../util/garbage.js';
import { Queue } from '../util/queue.js';

/** The largest chunk that is made by copying. */
export const MAX_CHUNK_BYTES = 256 * 1024;
/** Libraries are tuned to chunks of this size. With larger ones, `fetch` makes far more garbage. */
export const LIBUV_READ_BYTES = 64 * 1024;
/** A chunk costs far more than its bytes, so one that is smaller than this is joined with the next. */
const SMALL_BYTES = 4096;

/** V8 keeps smaller chunks in its heap, and for larger ones allocating is little beside copying. */
const SPARE_BYTES = { least: 65, most: 16 * 1024 };

const NOTHING = Buffer.alloc(0);

interface Range {
  source: Buffer;
  start: number;
  end: number;
}

let unreadOnThisThread = 0;
let lastChunkBytes = 0;
let spare: Buffer | undefined;

/** A chunk has an `ArrayBuffer` to itself, as from `node:net`. One from Node's pool would show other connections' bytes. */
export function newChunk(size: number): Buffer {
  lastChunkBytes = size;
  if (size >= SMALL_BYTES) noteAllocation(size);
  const chunk = spare?.length === size ? spare : Buffer.allocUnsafeSlow(size);
  if (chunk === spare) spare = undefined;
  return chunk;
}

export function copyBytes(source: Buffer, from: number, target: Uint8Array, to: number, count: number): void {
  // A native copy would first move a target of this size off V8's heap.
  if (target.length >= SPARE_BYTES.least) source.copy(target, to, from, from + count);
  else for (let at = 0; at < count; at++) target[to + at] = source[from + at] as number;
}

/** For a thread that is about to spin: allocates the next chunk, in the hope that it has the size of the last. */
export function prepareChunk(): void {
  const size = lastChunkBytes;
  lastChunkBytes = 0;
  if (size >= SPARE_BYTES.least && size <= SPARE_BYTES.most) spare = Buffer.allocUnsafeSlow(size).fill(0);
}

/**
 * Bytes that have arrived and were not yet read. The newest may be borrowed: they still lie in the memory that they
 * arrived in, so that a reader who keeps up costs one copy.
 */
export class ReceiveBuffer {
  bytes = 0;
  /** Ranges that are still borrowed. They are given up in order. */
  borrowed = 0;
  readonly #chunks = new Queue<Buffer>();
  /** What is left of the oldest borrowed range, which is usually the only one. */
  #oldest: Range = { source: NOTHING, start: 0, end: 0 };
  readonly #later = new Queue<Range>();
  #borrowedBytes = 0;
  /** Bytes already copied from the oldest chunk. */
  #chunkOffset = 0;

  /** Unread bytes in all buffers of this thread. */
  static get total(): number {
    return unreadOnThisThread;
  }

  /** The range must stay as it is until it has been read, or until `retain`. */
  borrow(source: Buffer, start: number, end: number): void {
    if (this.borrowed++ > 0) {
      this.#later.push({ source, start, end });
    } else {
      const oldest = this.#oldest;
      oldest.source = source;
      oldest.start = start;
      oldest.end = end;
    }
    this.#borrowedBytes += end - start;
    this.bytes += end - start;
    unreadOnThisThread += end - start;
  }

  /** Copies what is borrowed into memory of its own. */
  retain(): void {
    const chunks = this.#chunks;
    while (this.#borrowedBytes > 0) {
      const small = chunks.length > 0 && chunks.at(chunks.length - 1).length < SMALL_BYTES ? chunks.pop() : undefined;
      const chunk = newChunk(Math.min(LIBUV_READ_BYTES, (small?.length ?? 0) + this.#borrowedBytes));
      this.#copyBorrowed(chunk, small?.copy(chunk) ?? 0);
      chunks.push(chunk);
    }
  }

  /** The oldest bytes, as a chunk that the reader may keep. There must be some. `most` bounds one that is copied now. */
  take(most = MAX_CHUNK_BYTES): Buffer {
    let chunk: Buffer;
    if (this.#chunks.length > 0) {
      chunk = this.#chunks.shift();
      if (this.#chunkOffset > 0) chunk = chunk.subarray(this.#chunkOffset);
      this.#chunkOffset = 0;
    } else {
      chunk = newChunk(Math.min(most, this.#borrowedBytes));
      this.#copyBorrowed(chunk, 0);
    }
    this.bytes -= chunk.length;
    unreadOnThisThread -= chunk.length;
    return chunk;
  }

  /** Moves the oldest bytes into `target`, and says how many. */
  read(target: Uint8Array): number {
    let at = 0;
    while (at < target.length && this.#chunks.length > 0) {
      const chunk = this.#chunks.at(0);
      const copied = chunk.copy(target, at, this.#chunkOffset);
      at += copied;
      this.#chunkOffset += copied;
      if (this.#chunkOffset < chunk.length) break;
      this.#chunkOffset = 0;
      this.#chunks.shift();
    }
    at = this.#copyBorrowed(target, at);
    this.bytes -= at;
    unreadOnThisThread -= at;
    return at;
  }

  clear(): void {
    this.#chunks.clear();
    this.#later.clear();
    this.#oldest.source = NOTHING;
    this.borrowed = this.#borrowedBytes = this.#chunkOffset = 0;
    unreadOnThisThread -= this.bytes;
    this.bytes = 0;
  }

  /** Fills `target` from `from` on, as far as there are bytes. Gives the place that it reached. */
  #copyBorrowed(target: Uint8Array, from: number): number {
    let at = from;
    while (this.borrowed > 0 && at < target.length) {
      const range = this.#oldest;
      const copied = Math.min(target.length - at, range.end - range.start);
      copyBytes(range.source, range.start, target, at, copied);
      at += copied;
      range.start += copied;
      if (range.start < range.end) break;
      if (--this.borrowed > 0) this.#oldest = this.#later.shift();
      else range.source = NOTHING;
    }
    this.#borrowedBytes -= at - from;
    return at;
  }
}
