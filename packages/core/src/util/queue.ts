/** First in, first out. A ring, so that in the steady state it neither allocates nor moves its items. */
export class Queue<Item> {
  length = 0;
  #items: (Item | undefined)[] = new Array(4).fill(undefined);
  #head = 0;

  /** `index` must be below `length`. */
  at(index: number): Item {
    return this.#items[(this.#head + index) & (this.#items.length - 1)] as Item;
  }

  push(item: Item): void {
    if (this.length === this.#items.length) this.#grow();
    this.#items[(this.#head + this.length++) & (this.#items.length - 1)] = item;
  }

  /** The queue must not be empty. */
  shift(): Item {
    const item = this.#items[this.#head] as Item;
    this.#items[this.#head] = undefined;
    this.#head = (this.#head + 1) & (this.#items.length - 1);
    this.length--;
    return item;
  }

  /** Takes the newest item. The queue must not be empty. */
  pop(): Item {
    const index = (this.#head + --this.length) & (this.#items.length - 1);
    const item = this.#items[index] as Item;
    this.#items[index] = undefined;
    return item;
  }

  clear(): void {
    while (this.length > 0) this.shift();
  }

  #grow(): void {
    const items = new Array(2 * this.length).fill(undefined);
    for (let index = 0; index < this.length; index++) items[index] = this.at(index);
    this.#items = items;
    this.#head = 0;
  }
}
