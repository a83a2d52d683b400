import { EMPTY } from './layout.js';

const SLAB_SIZE = 64 * 1024;
/** A segment up to this size is copied beside its frame, which is cheaper than writing it by itself. */
export const COPY_LIMIT = 8 * 1024;

/**
 * Gathers frames into few buffers. Small parts are laid end to end in a slab that is never written twice, so one
 * `Output` can serve every connection, provided that each calls `take` before it returns to the event loop.
 */
export class Output {
  slab = EMPTY;
  #start = 0;
  #end = 0;
  #pieces: Uint8Array[] = [];

  /** Makes room in `slab`, which may be a new one afterwards, and gives its offset. */
  reserve(length: number): number {
    if (this.#end + length > this.slab.length) {
      this.#seal();
      this.slab = Buffer.allocUnsafeSlow(SLAB_SIZE);
      this.#start = this.#end = 0;
    }
    this.#end += length;
    return this.#end - length;
  }

  append(bytes: Uint8Array): void {
    if (bytes.length > COPY_LIMIT) {
      this.#seal();
      this.#pieces.push(bytes);
    } else if (bytes.length > 0) {
      const at = this.reserve(bytes.length);
      this.slab.set(bytes, at);
    }
  }

  take(): Uint8Array[] {
    this.#seal();
    const pieces = this.#pieces;
    this.#pieces = [];
    return pieces;
  }

  #seal(): void {
    if (this.#end > this.#start) this.#pieces.push(this.slab.subarray(this.#start, this.#end));
    this.#start = this.#end;
  }
}
