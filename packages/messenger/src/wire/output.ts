import { EMPTY } from './layout.js';

/** Room for a whole batch of messages, so that a batch is one buffer. */
const SLAB_SIZE = 128 * 1024;
/** A segment up to this size is copied beside its frame, which is cheaper than writing it by itself. */
const COPY_LIMIT = 8 * 1024;

/**
 * Gathers frames into few buffers. Small parts are laid end to end in a slab, where what has been taken stays until
 * it is given back. So one `Output` can serve every connection, provided that each calls `take` before it returns to
 * the event loop.
 */
export class Output {
  slab = EMPTY;
  /** Counts the calls of `take`. */
  takes = 0;
  /** Where in the slab the present run of frames began, and the one last taken. */
  #opening = 0;
  #takenOpening = 0;
  /** The bytes that are not yet among the pieces. */
  #start = 0;
  #end = 0;
  #pieces: Uint8Array[] = [];

  /** Makes room in `slab`, which may be a new one afterwards, and gives its offset. */
  reserve(length: number): number {
    if (this.#end + length > this.slab.length) {
      this.#seal();
      this.slab = Buffer.allocUnsafeSlow(SLAB_SIZE);
      this.#opening = this.#start = this.#end = 0;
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
    this.takes++;
    this.#takenOpening = this.#opening;
    this.#opening = this.#end;
    return pieces;
  }

  /** Uses the room of that take again, if it was the last. Memory that is reused makes no garbage and stays in cache. */
  giveBack(take: number): void {
    if (take === this.takes) this.#opening = this.#start = this.#end = this.#takenOpening;
  }

  #seal(): void {
    if (this.#end > this.#start) this.#pieces.push(this.slab.subarray(this.#start, this.#end));
    this.#start = this.#end;
  }
}
