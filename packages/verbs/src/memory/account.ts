import { type Slot, USUAL_SLOT_BYTES } from '../device/device.js';
import type { Budget } from './budget.js';
import type { Domain } from './domain.js';
import type { SlotPool } from './pool.js';

/** One connection's use of a domain, within its transport's budget and its fair share. A take gives nothing when memory is short. */
export class MemoryAccount {
  sendBytes = 0;
  receiveBytes = 0;
  readonly maxWindow: number;
  readonly domain: Domain;
  readonly #pool: SlotPool;
  readonly #budget: Budget;

  constructor(domain: Domain, budget: Budget) {
    this.maxWindow = budget.maxWindow;
    this.domain = domain;
    this.#pool = domain.pool;
    this.#budget = budget;
  }

  get receiveLimit(): number {
    return this.#pool.allowed('receive', this.#budget);
  }

  /** Above `USUAL_SLOT_BYTES`, the slot may be of that size. */
  takeSend(wanted: number): Slot | undefined {
    const pool = this.#pool;
    let size = wanted;
    if (this.sendBytes > 0 || size > USUAL_SLOT_BYTES) {
      // A quarter is left for connections that are not sending yet.
      const share = (0.75 * pool.allowed('send', this.#budget)) / (pool.senders + (this.sendBytes > 0 ? 0 : 1));
      // One buffer must not be the whole share, or copying and sending could not overlap.
      if (4 * size > share) size = Math.min(size, USUAL_SLOT_BYTES);
      if (this.sendBytes > 0 && this.sendBytes + size > Math.min(share, this.maxWindow)) return undefined;
    }
    const slot = pool.take('send', size, this.#budget);
    if (slot && this.sendBytes === 0) pool.senders++;
    if (slot) this.sendBytes += size;
    return slot;
  }

  giveSend(slot: Slot): void {
    this.sendBytes -= slot.size;
    if (this.sendBytes === 0) this.#pool.senders--;
    this.#pool.give('send', slot);
  }

  takeReceive(size: number): Slot | undefined {
    const slot = this.#pool.take('receive', size, this.#budget);
    if (slot) this.receiveBytes += size;
    return slot;
  }

  giveReceive(slot: Slot): void {
    this.receiveBytes -= slot.size;
    this.#pool.give('receive', slot);
  }
}
