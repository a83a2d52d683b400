import { Fifo } from '../fifo.js';
import { discard } from './discard.js';
import { EMPTY } from './layout.js';

/** Turns a stream's chunks into the runs of bytes that a parser asks for. Only a run that spans chunks is copied. */
export class Input {
  /** After `take`, the run begins at `buffer[at]`. */
  buffer = EMPTY;
  at = 0;
  /** Bytes taken since the stream began. */
  consumed = 0;
  readonly #later = new Fifo<Buffer>();
  #chunk = EMPTY;
  #offset = 0;
  #partial: Buffer | undefined;
  #filled = 0;

  push(chunk: Buffer): void {
    if (this.#offset < this.#chunk.length || this.#later.length > 0) {
      this.#later.push(chunk);
      return;
    }
    this.#chunk = chunk;
    this.#offset = 0;
  }

  /** False if the bytes are not all here; the next call must then ask for as many. */
  take(length: number): boolean {
    if (this.#partial !== undefined || this.#offset + length > this.#chunk.length) return this.#gather(length);
    this.buffer = this.#chunk;
    this.at = this.#offset;
    this.#offset += length;
    this.consumed += length;
    return true;
  }

  /** The first `length` bytes of the run last taken. */
  view(length: number): Buffer {
    return length === this.buffer.length ? this.buffer : this.buffer.subarray(this.at, this.at + length);
  }

  #gather(length: number): boolean {
    for (;;) {
      if (this.#offset === this.#chunk.length) {
        const next = this.#later.shift();
        this.#chunk = next ?? EMPTY;
        this.#offset = 0;
        if (next === undefined) {
          // So that an idle connection does not hold its last chunk.
          this.buffer = EMPTY;
          return false;
        }
        if (this.#partial === undefined && next.length >= length) return this.take(length);
      }
      this.#partial ??= Buffer.allocUnsafe(length);
      const copied = this.#chunk.copy(this.#partial, this.#filled, this.#offset);
      this.#offset += copied;
      this.#filled += copied;
      if (copied === this.#chunk.length) this.#discardChunk();
      if (this.#filled === length) break;
    }
    this.buffer = this.#partial;
    this.at = 0;
    this.consumed += length;
    this.#partial = undefined;
    this.#filled = 0;
    return true;
  }

  /** For a chunk that was copied whole, so that no message has a view of it. */
  #discardChunk(): void {
    discard(this.#chunk);
    this.#chunk = EMPTY;
    this.#offset = 0;
  }
}
