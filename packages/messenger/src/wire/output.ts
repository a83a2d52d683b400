import { type Fields, fieldsOf, type WireMessage } from './layout.js';
import { Block, EMPTY } from './memory.js';

/** Room for a whole batch of messages, so that a batch is one buffer. */
const SLAB_SIZE = 512 * 1024;
/** A segment up to this size is copied beside its frame, which is cheaper than writing it by itself. */
const COPY_LIMIT = 8 * 1024;

export interface FrameWriter {
  control(output: Output, tag: number, payload: Uint8Array): void;
  message(output: Output, message: WireMessage, ackSeq: number, isExtended: boolean): void;
}

/**
 * Gathers frames into few buffers, laid end to end in slabs. One `Output` can serve many connections, provided that
 * each calls `take` before another writes.
 */
export class Output {
  /** The current slab's memory. */
  slab: Fields = fieldsOf(EMPTY);
  #block: Block | undefined;
  /** The bytes that are not yet among the pieces. */
  #start = 0;
  #end = 0;
  #pieces: Uint8Array[] = [];
  readonly #used: Block[] = [];

  /** Makes room in `slab`, which may be new memory afterwards, and gives its offset. */
  reserve(length: number): number {
    // Memory that is reused at once stays in the cache.
    if (this.#start === this.#end && this.#block?.users === 1) this.#start = this.#end = 0;
    if (this.#end + length > this.slab.bytes.length) {
      this.#endPiece();
      this.#block?.release();
      this.#block = Block.take(SLAB_SIZE);
      this.slab = fieldsOf(this.#block.view(0, SLAB_SIZE));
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
      this.slab.bytes.set(bytes, at);
    }
  }

  /** Keeps a block from reuse until the pieces in it have been written, even if a peer acknowledges them sooner. */
  hold(block: Block): void {
    block.users++;
    this.#used.push(block);
  }

  /** Gives what has been appended, and adds the blocks that it lies in to `held`, for release once it is written. */
  take(held: Block[]): Uint8Array[] {
    this.#endPiece();
    for (let block = this.#used.pop(); block; block = this.#used.pop()) held.push(block);
    const pieces = this.#pieces;
    this.#pieces = [];
    return pieces;
  }

  #endPiece(): void {
    if (this.#end === this.#start) return;
    this.#pieces.push(this.slab.bytes.subarray(this.#start, this.#end));
    this.#start = this.#end;
    this.hold(this.#block as Block);
  }
}
