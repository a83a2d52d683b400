import { clearTimeout, Queue, setTimeout } from '@verbline/core/internal';
import type { Settings } from '../options.js';
import type { Throttle } from './throttle.js';

/** `ms_inject_delay_*`: holds some messages back for a while, and so also those behind them. */
export class InjectedDelay {
  readonly #settings: Settings;
  readonly #throttle: Throttle;
  readonly #held = new Queue<{ due: number; cost: number; deliver(): void }>();
  #timer: NodeJS.Timeout | undefined;

  constructor(settings: Settings, throttle: Throttle) {
    this.#settings = settings;
    this.#throttle = throttle;
  }

  add(cost: number, deliver: () => void): void {
    const { ms_inject_delay_probability: chance, ms_inject_delay_max: max } = this.#settings;
    const delay = Math.random() < chance ? Math.random() * max * 1000 : 0;
    this.#throttle.hold(cost);
    this.#held.push({ due: performance.now() + delay, cost, deliver });
    if (this.#timer === undefined) this.#deliverUntil(performance.now());
  }

  /** The messages have been acknowledged, so they are delivered even if the session ends. */
  flush(): void {
    this.#deliverUntil(Number.POSITIVE_INFINITY);
  }

  #deliverUntil(now: number): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    while (this.#held.length > 0) {
      const next = this.#held.at(0);
      if (next.due > now) {
        this.#timer = setTimeout(() => this.#deliverUntil(performance.now()), next.due - now);
        return;
      }
      this.#held.shift();
      this.#throttle.release(next.cost);
      next.deliver();
    }
  }
}
