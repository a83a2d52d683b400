/** First in, first out. A ring, so that in the steady state it neither allocates nor moves its items. */
export class Queue<Item> {
  length = 0;
  #items: (Item | undefined)[] = new Array(4).fill(undefined);
  #mask = 3;
  #head = 0;

  /** `index` must be below `length`. */
  at(index: number): Item {
    return this.#items[(this.#head + index) & this.#mask] as Item;
  }

  push(item: Item): void {
    const index = this.length++;
    if (index > this.#mask) this.#grow();
    this.#items[(this.#head + index) & this.#mask] = item;
  }

  /** The queue must not be empty. */
  shift(): Item {
    const items = this.#items;
    const head = this.#head;
    const item = items[head] as Item;
    items[head] = undefined;
    this.#head = (head + 1) & this.#mask;
    this.length--;
    return item;
  }

  /** Takes the newest item. The queue must not be empty. */
  pop(): Item {
    const index = (this.#head + --this.length) & this.#mask;
    const item = this.#items[index] as Item;
    this.#items[index] = undefined;
    return item;
  }

  clear(): void {
    while (this.length > 0) this.shift();
  }

  #grow(): void {
    const size = this.#items.length;
    const items = new Array(2 * size).fill(undefined);
    for (let index = 0; index < size; index++) items[index] = this.at(index);
    this.#items = items;
    this.#mask = 2 * size - 1;
    this.#head = 0;
  }
}
