import { Queue } from '@verbline/core/internal';

const MIN_BLOCK_BYTES = 4096;
const MAX_BLOCK_BYTES = 64 * 1024;

let bufferedOnThisThread = 0;

/** Written bytes that wait, in ordinary memory, for a peer whose process is busy. It does the job of a socket's send buffer. */
export class SendBuffer {
  bytes = 0;
  /** Where the unsent bytes of the oldest block begin. */
  start = 0;
  readonly #limit: number;
  readonly #totalLimit: number;
  readonly #blocks = new Queue<Buffer>();
  /** Bytes left unused in the newest block. */
  #space = 0;

  constructor(limit: number, totalLimit: number) {
    this.#limit = limit;
    this.#totalLimit = totalLimit;
  }

  get oldest(): Buffer {
    return this.#blocks.at(0);
  }

  get end(): number {
    return this.oldest.length - (this.#blocks.length === 1 ? this.#space : 0);
  }

  /** Copies `chunk` from `start` on, as far as the limits allow, and says how many bytes that was. */
  append(chunk: Buffer, start: number): number {
    const room = Math.max(0, Math.min(this.#limit - this.bytes, this.#totalLimit - bufferedOnThisThread));
    const end = Math.min(chunk.length, start + room);
    for (let at = start; at < end; ) {
      if (this.#space === 0) {
        this.#space = Math.max(MIN_BLOCK_BYTES, Math.min(MAX_BLOCK_BYTES, end - at));
        this.#blocks.push(Buffer.allocUnsafeSlow(this.#space));
      }
      const block = this.#blocks.at(this.#blocks.length - 1);
      const copied = chunk.copy(block, block.length - this.#space, at, end);
      this.#space -= copied;
      at += copied;
    }
    this.#count(end - start);
    return end - start;
  }

  /** The next `count` bytes of the oldest block have been sent. */
  consume(count: number): void {
    this.#count(-count);
    this.start += count;
    if (this.start < this.end) return;
    this.start = 0;
    this.#blocks.shift();
    if (this.#blocks.length === 0) this.#space = 0;
  }

  clear(): void {
    while (this.bytes > 0) this.consume(this.end - this.start);
  }

  #count(change: number): void {
    this.bytes += change;
    bufferedOnThisThread += change;
  }
}
