/**
 * Finds items by tids that it hands out itself, rising, and chosen so that each has a slot of its own.
 *
 * A `Map` would do but for its garbage: under steady adding and deleting it leaves old tables behind, which keep
 * answered requests and their replies alive until a full collection.
 */
export class TidTable<Item extends { tid: number }> {
  size = 0;
  /** A power of two of them, at most half in use. */
  #slots: (Item | undefined)[] = [undefined];
  #lastTid = 0;

  /** Gives the item its tid. */
  add(item: Item): void {
    if (++this.size * 2 > this.#slots.length) {
      const doubled = [...this.#slots, ...this.#slots];
      this.#slots = doubled.map((other, index) => (other && other.tid % doubled.length === index ? other : undefined));
    }
    const slots = this.#slots;
    do item.tid = ++this.#lastTid;
    while (slots[item.tid & (slots.length - 1)] !== undefined);
    slots[item.tid & (slots.length - 1)] = item;
  }

  get(tid: number): Item | undefined {
    const item = this.#slots[tid & (this.#slots.length - 1)];
    return item?.tid === tid ? item : undefined;
  }

  remove({ tid }: Item): void {
    this.#slots[tid & (this.#slots.length - 1)] = undefined;
    this.size--;
  }

  oldestFirst(): Item[] {
    return this.#slots.filter((item) => item !== undefined).sort((one, other) => one.tid - other.tid);
  }

  /** Gives up the room that a past burst took, if it is empty now. */
  trim(): void {
    if (this.size === 0) this.#slots.length = 1;
  }
}
