import { Queue } from '@verbline/core/util/queue';
import { Operation } from '../wire.js';
import type { Call } from './call.js';
import type { Link } from './link.js';

/** So many may wait for a busy owner before the writer does. */
const MAX_UNCONFIRMED = 1024;

/** Sends notifications in order on one link, and again on the next if that fails. The owner skips those that it has. */
export class Notifier {
  /** The values that were sent, and that the owner has not confirmed. */
  readonly unconfirmed = new Queue<number>();
  /** Calls whose bytes are in place. */
  readonly waiting = new Set<Call>();
  #confirmed = 0;
  #link: Link | undefined;

  constructor(readonly onAllConfirmed: () => void) {}

  add(call: Call): void {
    if (this.waiting.add(call).size === 1) this.#admit();
  }

  use(link: Link | undefined): void {
    if (link === this.#link) return;
    this.#link = link;
    for (let index = 0; index < this.unconfirmed.length; index++) this.#send(index);
    this.#admit();
  }

  #admit(): void {
    for (const call of this.waiting) {
      if (!this.#link || this.unconfirmed.length === MAX_UNCONFIRMED) return;
      this.waiting.delete(call);
      this.unconfirmed.push(call.notify as number);
      this.#send(this.unconfirmed.length - 1);
      // By then it is written, and so outlives this process.
      process.nextTick(() => call.settle());
    }
  }

  #send(index: number): void {
    const link = this.#link;
    const onAnswer = (): void => {
      if (link !== this.#link) return;
      this.#confirmed++;
      this.unconfirmed.shift();
      if (this.unconfirmed.length <= MAX_UNCONFIRMED / 2) this.#admit();
      if (this.unconfirmed.length === 0) this.onAllConfirmed();
    };
    const [position, length] = [this.#confirmed + index, this.unconfirmed.at(index)];
    link?.ask({ operation: Operation.notify, position, length, onAnswer });
  }
}
