const MIN_SLOTS = 8;

/**
 * Finds items by tids that it hands out itself, rising, and chosen so that each has a slot of its own.
 *
 * A `Map` would do but for its garbage: under steady adding and deleting it leaves old tables behind, which keep
 * answered requests and their replies alive until a full collection.
 */
export class TidTable<Item extends { readonly tid: number }> {
  size = 0;
  /** A power of two of them, at most half in use. */
  #slots = emptySlots<Item>(MIN_SLOTS);
  #lastTid = 0;

  /** A tid for the next `add`. */
  nextTid(): number {
    if (this.size * 2 >= this.#slots.length) this.#resize(this.#slots.length * 2);
    do this.#lastTid++;
    while (this.#slots[this.#indexOf(this.#lastTid)] !== undefined);
    return this.#lastTid;
  }

  add(item: Item): void {
    this.#slots[this.#indexOf(item.tid)] = item;
    this.size++;
  }

  get(tid: number): Item | undefined {
    const item = this.#slots[this.#indexOf(tid)];
    return item?.tid === tid ? item : undefined;
  }

  take(tid: number): Item | undefined {
    const item = this.get(tid);
    if (item === undefined) return undefined;
    this.#slots[this.#indexOf(tid)] = undefined;
    this.size--;
    return item;
  }

  /** In no order. */
  values(): Item[] {
    return this.#slots.filter((item) => item !== undefined);
  }

  /** Gives up the room that a past burst took, if it is empty now. */
  trim(): void {
    if (this.size === 0 && this.#slots.length > MIN_SLOTS) this.#resize(MIN_SLOTS);
  }

  #indexOf(tid: number): number {
    return tid & (this.#slots.length - 1);
  }

  #resize(length: number): void {
    const items = this.values();
    this.#slots = emptySlots(length);
    for (const item of items) this.#slots[this.#indexOf(item.tid)] = item;
  }
}

function emptySlots<Item>(length: number): (Item | undefined)[] {
  return new Array(length).fill(undefined);
}
