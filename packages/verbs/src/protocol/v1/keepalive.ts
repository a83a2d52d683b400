import { ticksOf } from '../../device/provider.js';

/** In seconds. */
export interface KeepaliveTimes {
  interval: number;
  timeout: number;
  frozenTimeout: number;
}

/** Tells a dead host, whose device answers nothing, from a frozen process, whose device still does. */
export class Keepalive {
  wantsProbe = false;
  wantsPing = false;
  readonly #times: KeepaliveTimes;
  #interval: number;
  #deviceSilence = 0;
  #processSilence = 0;
  #probeAge: number | undefined;

  constructor(times: KeepaliveTimes) {
    this.#times = times;
    this.#interval = ticksOf(times.interval);
  }

  setInterval(seconds: number = this.#times.interval): void {
    this.#interval = ticksOf(seconds);
  }

  deviceAnswered(): void {
    this.#deviceSilence = 0;
    this.#probeAge = undefined;
  }

  processAnswered(): void {
    this.#deviceSilence = this.#processSilence = 0;
    this.#probeAge = undefined;
  }

  /** Gives the reason once the peer counts as gone. */
  tick(): string | undefined {
    const { timeout, frozenTimeout } = this.#times;
    if (this.#probeAge !== undefined) {
      if (++this.#probeAge >= ticksOf(timeout)) return `its device did not answer a probe within ${timeout} s`;
    } else if (this.#interval > 0 && ++this.#deviceSilence >= this.#interval) {
      this.#probeAge = 0;
      this.wantsProbe = true;
    }
    if (frozenTimeout === 0) return undefined;
    const limit = Math.max(2, ticksOf(frozenTimeout));
    if (++this.#processSilence === Math.ceil(limit / 4)) this.wantsPing = true;
    if (this.#processSilence <= limit) return undefined;
    return `its process was silent for ${frozenTimeout} s (ms_async_rdma_frozen_timeout)`;
  }
}
