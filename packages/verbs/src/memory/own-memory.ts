import { MIN_SLOT_BYTES, type PoolRegion } from '../device/device.js';
import type { Queues } from '../protocol/protocol.js';

/** Pinned memory that one connection keeps for life. */
export type OwnMemory = Pick<Queues, 'memory' | 'memoryOffset'> & { releaseMemory(): void };

export function wholeOf(region: PoolRegion): OwnMemory {
  return { memory: region, memoryOffset: 0, releaseMemory: () => region.release() };
}

interface Page {
  readonly region: PoolRegion;
  readonly freeOffsets: number[];
}

/** Gives out `MIN_SLOT_BYTES` at a time. The kernel pins whole pages, so connections share those that are larger. */
export class SharedPages {
  readonly #partsEach: number;
  readonly #withRoom = new Set<Page>();

  constructor(pageBytes: number) {
    this.#partsEach = pageBytes / MIN_SLOT_BYTES;
  }

  take(allocate: (length: number) => PoolRegion): OwnMemory {
    const [roomy] = this.#withRoom;
    const page = roomy ?? {
      region: allocate(this.#partsEach * MIN_SLOT_BYTES),
      freeOffsets: Array.from({ length: this.#partsEach }, (_, index) => index * MIN_SLOT_BYTES),
    };
    const offset = page.freeOffsets.pop() as number;
    this.#update(page);
    const releaseMemory = (): void => {
      page.freeOffsets.push(offset);
      this.#update(page);
    };
    return { memory: page.region, memoryOffset: offset, releaseMemory };
  }

  #update(page: Page): void {
    const free = page.freeOffsets.length;
    if (free > 0 && free < this.#partsEach) this.#withRoom.add(page);
    else this.#withRoom.delete(page);
    if (free === this.#partsEach) page.region.release();
  }
}
