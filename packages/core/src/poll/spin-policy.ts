/** Short waits in a row before spinning starts. Requests that come at a steady pace never have so many. */
const STREAK_TO_SPIN = 12;
/** Where a spin yields the processor, the clock can be a system call, so only one in this many is timed. */
const TIME_ONE_IN = 32;
/** A spin that lasts this much longer than it asked has yielded a whole time slice to another process. */
const OVERRUN_MILLISECONDS = 2;
const SLEEPS_AFTER_OVERRUN = 256;

/** Spinning buys latency with CPU time, which pays only in a sustained exchange. This tells one from the waits. */
export class SpinPolicy {
  /** Whether the next wait should spin. */
  spins = false;
  readonly #yields: boolean;
  readonly #now: () => number;
  #streak = 0;
  #shortUntil = 0;
  #timedSpins = 0;

  /** With `yields`, the peer may need this processor, so the length of a wait says nothing. */
  constructor(yields: boolean, now = (): number => performance.now()) {
    this.#yields = yields;
    this.#now = now;
  }

  /** The loop sleeps, where a spin would last this long. */
  sleep(microseconds: number): void {
    if (this.spins) this.#streak = 0;
    this.spins = false;
    if (!this.#yields) this.#shortUntil = this.#now() + microseconds / 1000;
  }

  wake(): void {
    const wasShort = this.#yields || this.#now() < this.#shortUntil;
    this.#streak = wasShort ? this.#streak + 1 : 0;
    this.spins = this.#streak >= STREAK_TO_SPIN;
  }

  /** Runs a spin that yields. Beside a busy neighbour it is better to sleep, since the scheduler favours a sleeper. */
  yielding(microseconds: number, spin: (microseconds: number) => number): number {
    if (this.#timedSpins++ % TIME_ONE_IN > 0) return spin(microseconds);
    const limit = this.#now() + microseconds / 1000 + OVERRUN_MILLISECONDS;
    const found = spin(microseconds);
    if (this.#now() < limit) return found;
    this.spins = false;
    this.#streak = -SLEEPS_AFTER_OVERRUN;
    this.#timedSpins = 0;
    return found;
  }
}
