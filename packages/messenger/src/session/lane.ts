import TinyQueue from 'tinyqueue';
import { byRank, type Outgoing } from './outgoing.js';

/**
 * Unwritten messages by rank. A run of one priority is a list, of which only the head is in the heap, so that the usual
 * case takes constant time. One that has left stays until it reaches the front, or is swept.
 */
export class Lane {
  readonly #heads = new TinyQueue<Outgoing>([], byRank);
  #last: Outgoing | undefined;

  push(message: Outgoing): void {
    if (this.#last?.priority === message.priority) this.#last.next = message;
    else this.#heads.push(message);
    this.#last = message;
  }

  /** The first of this lane, or `other` if that goes before it. */
  first(other?: Outgoing): Outgoing | undefined {
    for (const heads = this.#heads; heads.length > 0; this.#shift()) {
      const head = heads.data[0] as Outgoing;
      if (head.stage === 'queued' || head.stage === 'blocked') return other && byRank(other, head) < 0 ? other : head;
    }
    return other;
  }

  /** Gives what is left, in order. */
  sweep(): Outgoing[] {
    const messages: Outgoing[] = [];
    while (this.first()) messages.push(this.#shift());
    for (const message of messages) this.push(message);
    return messages;
  }

  #shift(): Outgoing {
    const head = this.#heads.pop() as Outgoing;
    if (head.next) this.#heads.push(head.next);
    if (head === this.#last) this.#last = undefined;
    head.next = undefined;
    return head;
  }
}
