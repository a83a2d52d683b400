import { TICK_MILLISECONDS } from '../engine/engine.js';
import type { VerbsSettings } from '../settings.js';

export function ticksOf(seconds: number): number {
  return Math.ceil((seconds * 1000) / TICK_MILLISECONDS);
}

/** Tells a dead host, whose device answers nothing, from a frozen process, whose device still does. */
export class Liveness {
  wantsProbe = false;
  wantsPing = false;
  readonly #settings: VerbsSettings;
  #interval: number;
  #deviceSilence = 0;
  #processSilence = 0;
  #probeAge: number | undefined;

  constructor(settings: VerbsSettings) {
    this.#settings = settings;
    this.#interval = ticksOf(settings.ms_async_rdma_keepalive_interval);
  }

  /** Without a value, goes back to the setting. */
  setInterval(seconds: number = this.#settings.ms_async_rdma_keepalive_interval): void {
    this.#interval = ticksOf(seconds);
  }

  heardDevice(): void {
    this.#deviceSilence = 0;
    this.#probeAge = undefined;
  }

  heardProcess(): void {
    this.heardDevice();
    this.#processSilence = 0;
  }

  /** Gives the reason once the peer counts as gone. */
  tick(): string | undefined {
    const { ms_async_rdma_keepalive_timeout: patience, ms_async_rdma_frozen_timeout: frozen } = this.#settings;
    if (this.#probeAge !== undefined) {
      if (++this.#probeAge >= ticksOf(patience)) return `its device did not answer a probe within ${patience} s`;
    } else if (this.#interval > 0 && ++this.#deviceSilence >= this.#interval) {
      this.#probeAge = 0;
      this.wantsProbe = true;
    }
    if (frozen === 0) return undefined;
    const limit = Math.max(2, ticksOf(frozen));
    if (++this.#processSilence === Math.ceil(limit / 4)) this.wantsPing = true;
    return this.#processSilence > limit
      ? `its process was silent for ${frozen} s (ms_async_rdma_frozen_timeout)`
      : undefined;
  }
}
