import { EMPTY } from './layout.js';

/** Room for a whole batch of messages, so that a batch is one buffer. */
const SLAB_SIZE = 512 * 1024;
const MAX_SPARE_SLABS = 8;
/** A segment up to this size is copied beside its frame, which is cheaper than writing it by itself. */
const COPY_LIMIT = 8 * 1024;

export interface Slab {
  readonly bytes: Buffer;
  /** Pieces of it that connections have yet to finish writing. */
  users: number;
}

/**
 * Gathers frames into few buffers, laid end to end in slabs that are reused once they have been written. One `Output`
 * can serve many connections, provided that each calls `take` before it returns to the event loop.
 */
export class Output {
  /** The current slab's memory. */
  bytes = EMPTY;
  #slab: Slab = { bytes: EMPTY, users: 0 };
  readonly #spare: Slab[] = [];
  /** The bytes that are not yet among the pieces. */
  #start = 0;
  #end = 0;
  #pieces: Uint8Array[] = [];
  readonly #used: Slab[] = [];

  /** Makes room in `bytes`, which may be new memory afterwards, and gives its offset. */
  reserve(length: number): number {
    if (this.#end + length > this.bytes.length) {
      this.#endPiece();
      this.#slab = this.#spare.pop() ?? { bytes: Buffer.allocUnsafeSlow(SLAB_SIZE), users: 0 };
      this.bytes = this.#slab.bytes;
      this.#start = this.#end = 0;
    }
    this.#end += length;
    return this.#end - length;
  }

  append(bytes: Uint8Array, mustCopy = false): void {
    if (bytes.length > COPY_LIMIT && !mustCopy) {
      this.#endPiece();
      this.#pieces.push(bytes);
    } else if (bytes.length > SLAB_SIZE) {
      for (let at = 0; at < bytes.length; at += SLAB_SIZE) this.append(bytes.subarray(at, at + SLAB_SIZE), true);
    } else if (bytes.length > 0) {
      const at = this.reserve(bytes.length);
      this.bytes.set(bytes, at);
    }
  }

  /** Gives what has been appended, and adds the slabs that it lies in to `held`. */
  take(held: Slab[]): Uint8Array[] {
    this.#endPiece();
    for (let slab = this.#used.pop(); slab; slab = this.#used.pop()) held.push(slab);
    const pieces = this.#pieces;
    this.#pieces = [];
    return pieces;
  }

  /** Empties `held`, whose pieces have been written. Memory that is reused makes no garbage and stays in cache. */
  release(held: Slab[]): void {
    for (let slab = held.pop(); slab; slab = held.pop()) {
      if (--slab.users > 0) continue;
      if (slab === this.#slab) this.#start = this.#end = 0;
      else if (this.#spare.length < MAX_SPARE_SLABS) this.#spare.push(slab);
    }
  }

  #endPiece(): void {
    if (this.#end === this.#start) return;
    this.#pieces.push(this.bytes.subarray(this.#start, this.#end));
    this.#start = this.#end;
    this.#slab.users++;
    this.#used.push(this.#slab);
  }
}
