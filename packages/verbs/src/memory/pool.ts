import { type PoolRegion, type ProtectionDomain, type Slot, USUAL_SLOT_BYTES } from '../device/device.js';
import { SPARE_TICKS } from '../device/provider.js';
import type { Budget } from './budget.js';

const POOL_SHARE = 5 / 8;
const RECEIVE_SHARE = 0.6;

interface Block {
  readonly region: PoolRegion;
  readonly bytes: number;
  slotSize: number;
  free: Slot[];
}

/** The empty blocks of one size, oldest first, and the fewest that there have been since some were last released. */
interface Spares {
  readonly blocks: Block[];
  fewest: number;
}

export type PoolUse = 'send' | 'receive';

/** One device's registered blocks, cut into slots whose sizes are powers of two. A slot above the usual size is a block. */
export class SlotPool {
  /** Connections that hold a send buffer. */
  senders = 0;
  readonly #allocate: (length: number, ceiling: number) => PoolRegion;
  readonly #used = { send: 0, receive: 0 };
  readonly #pinnedBytes: () => number;
  #blockBytes = 0;
  /** What the process had pinned besides these blocks, when it was last counted. */
  #otherBytes = 0;
  /** Blocks that have both used and free slots, by the leading zeros of their slot size. */
  readonly #partial: Block[][] = Array.from({ length: 32 }, () => []);
  /** By the leading zeros of their blocks' size. */
  readonly #spares: Spares[] = Array.from({ length: 32 }, () => ({ blocks: [], fewest: 0 }));
  #ticks = 0;
  /** Takes to refuse before registering is tried again, since each failure costs a system call and an exception. */
  #refusals = 0;

  constructor(domain: Pick<ProtectionDomain, 'allocate'>, pinnedBytes: () => number, access = 0) {
    this.#pinnedBytes = pinnedBytes;
    this.#allocate = (length, ceiling) => domain.allocate(length, ceiling, access);
  }

  /** The bytes that all connections together may hold for this use. */
  allowed(use: PoolUse, budget: Budget): number {
    const shared = (budget.limit - this.#otherBytes) * POOL_SHARE;
    if (use === 'send') return Math.min(budget.sendCap, shared * (1 - RECEIVE_SHARE));
    return Math.min(budget.receiveCap, shared * RECEIVE_SHARE);
  }

  /** Gives nothing when memory is short. */
  take(use: PoolUse, size: number, budget: Budget): Slot | undefined {
    if (this.#used[use] + size > this.allowed(use, budget)) return undefined;
    const partial = this.#partial[Math.clz32(size)] as Block[];
    if (partial.length === 0) {
      const block = this.#emptyBlock(Math.max(size, USUAL_SLOT_BYTES), budget);
      if (!block) return undefined;
      if (block.slotSize !== size) cut(block, size);
      partial.push(block);
    }
    const { free } = partial[partial.length - 1] as Block;
    if (free.length === 1) partial.pop();
    this.#used[use] += size;
    return free.pop();
  }

  give(use: PoolUse, slot: Slot): void {
    const block = slot.block as Block;
    const partial = this.#partial[Math.clz32(slot.size)] as Block[];
    this.#used[use] -= slot.size;
    if (block.free.push(slot) === 1) partial.push(block);
    if (block.free.length * slot.size < block.bytes) return;
    const last = partial.pop() as Block;
    if (last !== block) partial[partial.lastIndexOf(block)] = last;
    (this.#spares[Math.clz32(block.bytes)] as Spares).blocks.push(block);
  }

  /** Memory that a connection keeps for life. It comes before any buffer, and is registered alone to pin no more. */
  allocateOwn(length: number, budget: Budget): PoolRegion {
    return this.orAfterTrimming(() => this.#allocate(length, budget.limit));
  }

  /** Call when something else was pinned or unpinned. Ticks catch what other threads do. */
  recount(): void {
    this.#otherBytes = this.#pinnedBytes() - this.#blockBytes;
  }

  /** Runs a call that pins memory, and once more without the empty blocks if it fails. */
  orAfterTrimming<Result>(pin: () => Result): Result {
    try {
      return pin();
    } catch (error) {
      if (this.#spares.every(({ blocks }) => blocks.length === 0)) throw error;
      this.trim();
      return pin();
    }
  }

  /** Releases every block that is not in use. */
  trim(): void {
    for (const spares of this.#spares) this.#release(spares, spares.blocks.length);
  }

  /** Releases the blocks that nobody needed since it last did so. */
  tick(): void {
    if (++this.#ticks % SPARE_TICKS === 0) for (const spares of this.#spares) this.#release(spares, spares.fewest);
    this.#refusals = 0;
    this.recount();
  }

  #release(spares: Spares, count: number): void {
    for (const block of spares.blocks.splice(0, count)) {
      this.#blockBytes -= block.bytes;
      block.region.release();
    }
    spares.fewest = spares.blocks.length;
  }

  #emptyBlock(bytes: number, budget: Budget): Block | undefined {
    const spares = this.#spares[Math.clz32(bytes)] as Spares;
    const spare = spares.blocks.pop();
    spares.fewest = Math.min(spares.fewest, spares.blocks.length);
    if (spare || this.#refusals-- > 0) return spare;
    this.#refusals = 0;
    try {
      const ceiling = Math.floor(this.#otherBytes + (budget.limit - this.#otherBytes) * POOL_SHARE);
      const region = this.orAfterTrimming(() => this.#allocate(bytes, Math.min(ceiling, budget.limit)));
      this.#blockBytes += bytes;
      return { region, bytes, slotSize: 0, free: [] };
    } catch {
      this.#refusals = 64;
      return undefined;
    }
  }
}

function cut(block: Block, size: number): void {
  block.slotSize = size;
  block.free = Array.from({ length: block.bytes / size }, (_, index) => {
    return { region: block.region, offset: index * size, size, block };
  });
}
