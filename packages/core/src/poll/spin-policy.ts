/** Short waits in a row before spinning starts. Requests that come at a steady pace never have so many. */
const STREAK_TO_SPIN = 12;
/** Where a spin yields, a peer that lost its processor for a moment says little. So much credit outlasts three of those. */
const LONGEST_STREAK = 4 * STREAK_TO_SPIN;
/** Where a spin yields the processor, the clock can be a system call, so only one in this many is timed. */
const TIME_ONE_IN = 32;
/** A spin that lasts this much longer than it asked has yielded a whole time slice to another process. */
const OVERRUN_MILLISECONDS = 2;
const MOST_SLEEPS_AFTER_OVERRUN = 256;

/** Spinning buys latency with CPU time, which pays only in a sustained exchange. This tells one from the waits. */
export class SpinPolicy {
  /** Whether the next wait should spin. */
  spins = false;
  readonly #yields: boolean;
  readonly #now: () => number;
  #streak = 0;
  #shortUntil = 0;
  #timedSpins = 0;
  #sleepsAfterOverrun = 0;

  /** With `yields`, the peer may need this processor, so the length of a wait says nothing. */
  constructor(yields: boolean, now = (): number => performance.now()) {
    this.#yields = yields;
    this.#now = now;
  }

  /** The loop sleeps, where a spin would last this long. */
  sleep(microseconds: number): void {
    if (this.spins) this.#streak -= this.#yields ? STREAK_TO_SPIN : this.#streak;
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
    const isTimed = this.#timedSpins++ % TIME_ONE_IN === 0;
    const limit = isTimed ? this.#now() + microseconds / 1000 + OVERRUN_MILLISECONDS : 0;
    const found = spin(microseconds);
    if (found > 0 && this.#streak < LONGEST_STREAK) this.#streak++;
    if (isTimed && this.#now() >= limit) this.#overran();
    else if (isTimed) this.#sleepsAfterOverrun >>= 1;
    return found;
  }

  /** One overrun may be a compiler's or a collector's thread. Only a run of them is a busy neighbour. */
  #overran(): void {
    this.#sleepsAfterOverrun = Math.min(MOST_SLEEPS_AFTER_OVERRUN, 4 * this.#sleepsAfterOverrun + 1);
    this.#streak = STREAK_TO_SPIN - this.#sleepsAfterOverrun;
    this.spins = false;
    this.#timedSpins = 0;
  }
}
