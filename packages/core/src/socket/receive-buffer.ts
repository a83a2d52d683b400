import { Queue } from '../util/queue.js';

/** The largest chunk that is made by copying. */
const MAX_CHUNK_BYTES = 256 * 1024;
/** A chunk costs far more than its bytes, so one that is smaller than this is joined with the next. */
const SMALL_BYTES = 4096;

/** Node's pool serves smaller chunks, and for larger ones allocating is little beside copying. */
const SPARE_BYTES = { least: 4096, most: 16 * 1024 };

let unreadOnThisThread = 0;
let lastChunkBytes = 0;
let spare: Buffer | undefined;

function newChunk(size: number): Buffer {
  lastChunkBytes = size;
  const chunk = spare?.length === size ? spare : Buffer.allocUnsafe(size);
  if (chunk === spare) spare = undefined;
  return chunk;
}

/**
 * Bytes that have arrived and were not yet read. The newest may be borrowed: they still lie in the memory that they
 * arrived in, so that a reader who keeps up costs one copy.
 */
export class ReceiveBuffer {
  bytes = 0;
  readonly #chunks = new Queue<Buffer>();
  readonly #sources = new Queue<Buffer>();
  readonly #starts = new Queue<number>();
  readonly #ends = new Queue<number>();
  #borrowedBytes = 0;
  /** Bytes already copied from the oldest chunk, and from the oldest borrowed range. */
  #chunkOffset = 0;
  #skipped = 0;

  /** Unread bytes in all buffers of this thread. */
  static get total(): number {
    return unreadOnThisThread;
  }

  /** For a thread with nothing to do: allocates and caches the next chunk, if it is the size of the last, as blocks are. */
  static prepare(): void {
    const size = lastChunkBytes;
    lastChunkBytes = 0;
    if (size >= SPARE_BYTES.least && size <= SPARE_BYTES.most) spare = Buffer.allocUnsafeSlow(size).fill(0);
  }

  /** Ranges that are still borrowed. They are given up in order. */
  get borrowed(): number {
    return this.#sources.length;
  }

  /** The range must stay as it is until it has been read, or until `retain`. */
  borrow(source: Buffer, start: number, end: number): void {
    this.#sources.push(source);
    this.#starts.push(start);
    this.#ends.push(end);
    this.#borrowedBytes += end - start;
    this.#count(end - start);
  }

  /** Takes over a chunk. */
  add(chunk: Buffer): void {
    if (chunk.length < SMALL_BYTES) this.borrow(chunk, 0, chunk.length);
    this.retain();
    if (chunk.length < SMALL_BYTES) return;
    this.#chunks.push(chunk);
    this.#count(chunk.length);
  }

  /** Copies what is borrowed into memory of its own. None of it is from Node's pool, where a byte would keep a slab. */
  retain(): void {
    const chunks = this.#chunks;
    while (this.#borrowedBytes > 0) {
      const small = chunks.length > 0 && chunks.at(chunks.length - 1).length < SMALL_BYTES ? chunks.pop() : undefined;
      const chunk = Buffer.allocUnsafeSlow(Math.min(MAX_CHUNK_BYTES, (small?.length ?? 0) + this.#borrowedBytes));
      this.#copyBorrowed(chunk, small?.copy(chunk) ?? 0);
      chunks.push(chunk);
    }
  }

  /** The oldest bytes, as a chunk that the reader may keep. There must be some, and `read` is not used too. */
  take(): Buffer {
    let chunk: Buffer;
    if (this.#chunks.length > 0) {
      chunk = this.#chunks.shift();
    } else {
      chunk = newChunk(Math.min(MAX_CHUNK_BYTES, this.#borrowedBytes));
      this.#copyBorrowed(chunk, 0);
    }
    this.#count(-chunk.length);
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
    this.#count(-at);
    return at;
  }

  clear(): void {
    for (const queue of [this.#chunks, this.#sources, this.#starts, this.#ends]) queue.clear();
    this.#borrowedBytes = this.#chunkOffset = this.#skipped = 0;
    this.#count(-this.bytes);
  }

  #count(change: number): void {
    this.bytes += change;
    unreadOnThisThread += change;
  }

  /** Fills `target` from `from` on, as far as there are bytes. Gives the place that it reached. */
  #copyBorrowed(target: Uint8Array, from: number): number {
    let at = from;
    while (at < target.length && this.#sources.length > 0) {
      const start = this.#starts.at(0) + this.#skipped;
      const end = this.#ends.at(0);
      const copied = this.#sources.at(0).copy(target, at, start, end);
      at += copied;
      this.#skipped += copied;
      if (start + copied < end) break;
      this.#skipped = 0;
      this.#sources.shift();
      this.#starts.shift();
      this.#ends.shift();
    }
    this.#borrowedBytes -= at - from;
    return at;
  }
}
