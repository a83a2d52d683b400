import type { Link } from './link.js';

/** Behind this many chunks, small ones are packed together, since each costs far more than its bytes. */
const MAX_LOOSE_CHUNKS = 64;
const PACK_BYTES = 16 * 1024;
const SMALL_BYTES = 4 * 1024;

/**
 * From this size, fresh pages cost more than a call into the addon for used ones. It must not be lowered: those cannot
 * be transferred to a worker thread, and programs count on transferring smaller chunks.
 */
const RECYCLED_BYTES = 128 * 1024;
const MAX_CHUNK_BYTES = 1024 * 1024;

let unreadOnThisThread = 0;

/** Bytes that have arrived and were not yet read, in ordinary memory. This is the writer's allowance. */
export class Inbox {
  bytes = 0;
  /** All that ever arrived, modulo 2^32. */
  received = 0;
  readonly #link: Link;
  readonly #chunks: Buffer[] = [];
  /** Large messages of the poll in progress, which will share one chunk. */
  readonly #run: { source: Buffer; start: number; length: number }[] = [];
  #runBytes = 0;
  #pack: Buffer | undefined;
  #packed = 0;
  #isFull = false;

  constructor(link: Link) {
    this.#link = link;
  }

  /** Whether the peer should stop. Once it has, it goes on at half the allowance. */
  get isFull(): boolean {
    this.#isFull = !this.hasRoomBeyond(this.#isFull ? this.bytes : 0);
    return this.#isFull;
  }

  /** Whether more may come after `coming` bytes. An empty inbox always has room, so that no reader is starved. */
  hasRoomBeyond(coming: number): boolean {
    const { ms_async_rdma_allowance: allowance, ms_async_rdma_allowance_total: total } = this.#link.settings;
    return this.bytes === 0 || (this.bytes + coming <= allowance && unreadOnThisThread < total);
  }

  /** The source must stay as it is until `settle`. */
  copyFrom(source: Buffer, start: number, length: number): void {
    this.#link.counts.copiedBytesIn += length;
    this.#count(length);
    if (length >= SMALL_BYTES || this.#runBytes > 0) {
      if (this.#runBytes + length > MAX_CHUNK_BYTES) this.settle();
      this.#run.push({ source, start, length });
      this.#runBytes += length;
    } else {
      this.#copySmall(source, start, length);
    }
  }

  /** Makes the copies that were put off. */
  settle(): void {
    const bytes = this.#runBytes;
    if (bytes === 0) return;
    const recycled = bytes >= RECYCLED_BYTES ? this.#link.engine.device.createChunk?.(bytes) : undefined;
    const chunk = recycled ?? Buffer.allocUnsafeSlow(bytes);
    let at = 0;
    for (const { source, start, length } of this.#run) at += source.copy(chunk, at, start, start + length);
    this.#run.length = this.#runBytes = 0;
    this.#closePack();
    this.#chunks.push(chunk);
  }

  add(chunk: Buffer): void {
    this.settle();
    this.#count(chunk.length);
    // What a READ fetched holds a whole page, however little it is.
    if (chunk.length < SMALL_BYTES) {
      this.#copySmall(chunk, 0, chunk.length);
      return;
    }
    this.#closePack();
    this.#chunks.push(chunk);
  }

  take(): Buffer | undefined {
    if (this.#chunks.length === 0) this.#closePack();
    const chunk = this.#chunks.shift();
    if (!chunk) return undefined;
    this.bytes -= chunk.length;
    unreadOnThisThread -= chunk.length;
    return chunk;
  }

  clear(): void {
    this.settle();
    while (this.take());
  }

  #count(length: number): void {
    this.bytes += length;
    this.received = (this.received + length) | 0;
    unreadOnThisThread += length;
  }

  #copySmall(source: Buffer, start: number, length: number): void {
    if (this.#chunks.length < MAX_LOOSE_CHUNKS && !this.#pack) {
      const chunk = Buffer.allocUnsafe(length);
      source.copy(chunk, 0, start, start + length);
      this.#chunks.push(chunk);
      return;
    }
    if (this.#packed + length > PACK_BYTES) this.#closePack();
    this.#pack ??= Buffer.allocUnsafeSlow(PACK_BYTES);
    this.#packed += source.copy(this.#pack, this.#packed, start, start + length);
  }

  #closePack(): void {
    if (!this.#pack) return;
    const used = this.#pack.subarray(0, this.#packed);
    // A view would keep the whole pack, or a slab of Node's pool, of which the allowance counts only what is used.
    this.#chunks.push(used.length < PACK_BYTES / 2 ? Buffer.allocUnsafeSlow(used.length).fill(used) : used);
    this.#pack = undefined;
    this.#packed = 0;
  }
}
