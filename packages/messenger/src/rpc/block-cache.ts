const SMALLEST = 16 * 1024;
const MAX_SPARE_BYTES = 4 * 1024 * 1024;

/** Reuses buffers that no user ever sees, since garbage of this size costs more than the copy into it. */
export class BlockCache {
  /** By the base-2 logarithm of their size. */
  #spare: ArrayBuffer[][] = [];
  #spareBytes = 0;

  take(length: number): Buffer {
    if (length < SMALLEST) return Buffer.allocUnsafe(length);
    const power = 32 - Math.clz32(length - 1);
    const block = this.#spare[power]?.pop();
    if (block) this.#spareBytes -= block.byteLength;
    return Buffer.from(block ?? Buffer.allocUnsafeSlow(2 ** power).buffer, 0, length);
  }

  /** For what `take` gave. */
  give({ buffer, length }: Uint8Array): void {
    if (length < SMALLEST || this.#spareBytes >= MAX_SPARE_BYTES) return;
    const power = 32 - Math.clz32(length - 1);
    this.#spare[power] ??= [];
    this.#spare[power].push(buffer as ArrayBuffer);
    this.#spareBytes += buffer.byteLength;
  }

  clear(): void {
    this.#spare = [];
    this.#spareBytes = 0;
  }
}
