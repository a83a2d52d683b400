/** A queue whose `shift` stays cheap at any length, which an array's does not. */
export class Fifo<Item> {
  #items: (Item | undefined)[] = [];
  #head = 0;

  get length(): number {
    return this.#items.length - this.#head;
  }

  push(item: Item): void {
    this.#items.push(item);
  }

  at(index: number): Item | undefined {
    return index < this.length ? this.#items[this.#head + index] : undefined;
  }

  shift(): Item | undefined {
    if (this.#head === this.#items.length) return undefined;
    const item = this.#items[this.#head];
    this.#items[this.#head++] = undefined;
    if (this.#head >= 256 && this.#head * 2 >= this.#items.length) {
      this.#items = this.#items.slice(this.#head);
      this.#head = 0;
    }
    return item;
  }

  /** Empties the queue, and gives what it held. */
  takeAll(): Item[] {
    const items = this.#items.slice(this.#head) as Item[];
    this.#items = [];
    this.#head = 0;
    return items;
  }

  /** Gives the items that it removes. */
  keep(isWanted: (item: Item) => boolean): Item[] {
    const removed: Item[] = [];
    for (const item of this.takeAll()) (isWanted(item) ? this.#items : removed).push(item);
    return removed;
  }
}
