import { clearTimeout, Queue, setTimeout } from '@verbline/core/internal';

type DelaySettings = Record<'ms_inject_delay_probability' | 'ms_inject_delay_max', number>;

/** `ms_inject_delay_*`: holds some frames back for a while, and so also those behind them. */
export class InjectedDelay {
  readonly #settings: DelaySettings;
  readonly #held = new Queue<{ due: number; deliver(): void }>();
  #timer: NodeJS.Timeout | undefined;

  constructor(settings: DelaySettings) {
    this.#settings = settings;
  }

  add(deliver: () => void): void {
    const { ms_inject_delay_probability: chance, ms_inject_delay_max: max } = this.#settings;
    this.#held.push({ due: performance.now() + (Math.random() < chance ? Math.random() * max * 1000 : 0), deliver });
    if (this.#held.length === 1) this.deliverUntil(performance.now());
  }

  deliverUntil(now: number): void {
    const held = this.#held;
    clearTimeout(this.#timer);
    while (held.length > 0 && held.at(0).due <= now) held.shift().deliver();
    if (held.length > 0) this.#timer = setTimeout(() => this.deliverUntil(performance.now()), held.at(0).due - now);
  }
}
