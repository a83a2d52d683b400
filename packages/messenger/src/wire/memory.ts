import { invalidArgument } from '@verbline/core/util/arguments';
import { noteAllocation } from '@verbline/core/util/garbage';
import { setTimeout } from '@verbline/core/util/timers';

export const EMPTY: Buffer = Buffer.alloc(0);

const SMALLEST_BLOCK = 128;
const MAX_SPARE_BYTES = 64 * 1024 * 1024;
/** What a spare block costs beyond its bytes, so that the bound also holds for small ones. */
const BLOCK_OVERHEAD = 1024;
/** Milliseconds for which spare blocks are kept. */
const SPARE_TIME = 5000;

/** By their size. */
const spare = new Map<number, Block[]>();
let spareBytes = 0;
let lent: WeakSet<ArrayBufferLike> | undefined;

/** Memory for a program to keep. It is no part of a pool, which would show other bytes and keep them alive. */
export function allocate(length: number): Buffer {
  if (length === 0) return EMPTY;
  noteAllocation(length);
  return Buffer.allocUnsafeSlow(length);
}

export function copyOf(bytes: Uint8Array): Buffer {
  const copy = allocate(bytes.length);
  if (bytes.length > 0) copy.set(bytes);
  return copy;
}

export function asBuffer(name: string, value: unknown, expected = 'a Buffer or another typed array'): Buffer {
  if (!ArrayBuffer.isView(value)) throw invalidArgument(name, expected, value);
  return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
}

/** Whether a handler has borrowed any of these, which will then be detached. */
export function isBorrowed(front: Uint8Array, middle: Uint8Array, data: Uint8Array): boolean {
  return lent !== undefined && (lent.has(front.buffer) || lent.has(middle.buffer) || lent.has(data.buffer));
}

function dropSpare(): void {
  spare.clear();
  spareBytes = 0;
}

/** Memory for the messenger's own copies. It is reused once its last user has released it, so it makes no garbage. */
export class Block {
  users = 1;
  readonly #size: number;
  #buffer: ArrayBuffer;
  /** A block mostly serves one length again and again. */
  #start = EMPTY;

  private constructor(size: number) {
    this.#size = size;
    this.#buffer = allocate(size).buffer as ArrayBuffer;
  }

  /** There are four sizes to each power of two, so that at most a fifth of a block is wasted. */
  static take(length: number): Block {
    const step = Math.max(SMALLEST_BLOCK, 0x20000000 >>> Math.clz32(length));
    const size = Math.ceil(length / step) * step;
    const block = spare.get(size)?.pop();
    if (block === undefined) return new Block(size);
    spareBytes -= size + BLOCK_OVERHEAD;
    block.users = 1;
    return block;
  }

  view(offset: number, length: number): Buffer {
    if (length === 0) return EMPTY;
    if (offset > 0) return Buffer.from(this.#buffer, offset, length);
    if (this.#start.length !== length) this.#start = Buffer.from(this.#buffer, 0, length);
    return this.#start;
  }

  copy(bytes: Uint8Array, offset: number): Buffer {
    const view = this.view(offset, bytes.length);
    view.set(bytes);
    return view;
  }

  release(): void {
    if (--this.users > 0 || spareBytes >= MAX_SPARE_BYTES) return;
    if (spare.size === 0) setTimeout(dropSpare, SPARE_TIME).unref();
    spareBytes += this.#size + BLOCK_OVERHEAD;
    if (!spare.get(this.#size)?.push(this)) spare.set(this.#size, [this]);
  }

  /** Readies it for a handler, which must see nothing but the first `length` bytes. */
  lend(length: number): this {
    if (length < this.#size) new Uint8Array(this.#buffer).fill(0, length);
    lent ??= new WeakSet();
    lent.add(this.#buffer);
    return this;
  }

  /** Detaches every view that the handler was given, and releases the block. */
  takeBack(): void {
    // The handler may have transferred it.
    if (this.#buffer.byteLength === 0) return;
    this.#buffer = structuredClone(this.#buffer, { transfer: [this.#buffer] });
    this.release();
  }
}
