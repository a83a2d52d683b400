import { MIN_SLOT_BYTES, type PoolRegion } from '../device/device.js';

/** Pinned memory that one connection keeps for life. */
export interface OwnMemory {
  readonly region: PoolRegion;
  readonly offset: number;
  release(): void;
}

export function wholeOf(region: PoolRegion): OwnMemory {
  return { region, offset: 0, release: () => region.release() };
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
    const release = (): void => {
      page.freeOffsets.push(offset);
      this.#update(page);
    };
    return { region: page.region, offset, release };
  }

  #update(page: Page): void {
    const free = page.freeOffsets.length;
    if (free > 0 && free < this.#partsEach) this.#withRoom.add(page);
    else this.#withRoom.delete(page);
    if (free === this.#partsEach) page.region.release();
  }
}
