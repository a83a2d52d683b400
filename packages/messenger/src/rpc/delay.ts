import { Queue } from '@verbline/core/util/queue';
import { clearTimeout, setTimeout } from '@verbline/core/util/timers';

/** `ms_inject_delay_*`: holds some frames back for a while, and so also those behind them. */
export class InjectedDelay {
  readonly #draw: () => number;
  readonly #held = new Queue<{ due: number; deliver(): void }>();
  #timer: NodeJS.Timeout | undefined;

  constructor(draw: () => number) {
    this.#draw = draw;
  }

  add(deliver: () => void): void {
    this.#held.push({ due: performance.now() + this.#draw(), deliver });
    if (this.#held.length === 1) this.deliverUntil(performance.now());
  }

  deliverUntil(now: number): void {
    const held = this.#held;
    clearTimeout(this.#timer);
    while (held.length > 0 && held.at(0).due <= now) held.shift().deliver();
    if (held.length > 0) this.#timer = setTimeout(() => this.deliverUntil(performance.now()), held.at(0).due - now);
  }
}
