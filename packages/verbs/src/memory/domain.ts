import type { Device, ExposedRegion, ReadTarget, Slot } from '../device/device.js';
import { ticksOf } from '../device/provider.js';
import type { Budget } from './budget.js';
import { SlotPool } from './pool.js';

/** The memory of read targets is not pinned, and is expensive to map again, so it is kept through a pause. */
const TRIM_AFTER_TICKS = ticksOf(10);

/** One protection domain, and all that is registered in it. */
export class Domain {
  readonly pool: SlotPool;
  readonly #device: Device;
  #ticksSinceRead = TRIM_AFTER_TICKS;

  constructor(device: Device) {
    this.#device = device;
    this.pool = new SlotPool(device);
  }

  expose(bytes: Buffer, budget: Budget): ExposedRegion | undefined {
    return this.#device.canExpose ? this.#register(() => this.#device.expose(bytes, budget.readCeiling)) : undefined;
  }

  createReadTarget(length: number, budget: Budget): ReadTarget | undefined {
    this.#ticksSinceRead = 0;
    return this.#register(() => this.#device.createReadTarget(length, budget.readCeiling));
  }

  tick(): void {
    this.pool.tick();
    if (++this.#ticksSinceRead === TRIM_AFTER_TICKS) this.#device.trim();
  }

  /** A failure is no error, since the bytes can be copied. The caller counts it. */
  #register<Region>(register: () => Region): Region | undefined {
    try {
      return this.pool.orAfterTrimming(register);
    } catch {
      return undefined;
    }
  }
}

/** One connection's use of a domain, within its transport's budget and its fair share. */
export class MemoryAccount {
  sendBytes = 0;
  receiveBytes = 0;
  readonly maxWindow: number;
  readonly #domain: Domain;
  readonly #pool: SlotPool;
  readonly #budget: Budget;

  constructor(domain: Domain, budget: Budget) {
    this.maxWindow = budget.maxWindow;
    this.#domain = domain;
    this.#pool = domain.pool;
    this.#budget = budget;
  }

  get receiveLimit(): number {
    return this.#pool.allowed('receive', this.#budget);
  }

  takeSend(size: number): Slot | undefined {
    const pool = this.#pool;
    if (this.sendBytes > 0) {
      // A quarter is left for connections that are not sending yet.
      const share = (0.75 * pool.allowed('send', this.#budget)) / pool.senders;
      if (this.sendBytes + size > Math.min(share, this.maxWindow)) return undefined;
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

  expose(bytes: Buffer): ExposedRegion | undefined {
    return this.#domain.expose(bytes, this.#budget);
  }

  createReadTarget(length: number): ReadTarget | undefined {
    return this.#domain.createReadTarget(length, this.#budget);
  }
}
