import { availableParallelism } from 'node:os';

const TURN_MILLISECONDS = 1;
/** A turn's bounds in units of work, which hold whatever the clock says. libuv reads a socket up to 32 times a turn. */
const LEAST_WORK = 4;
const MOST_WORK = 32;
const MAX_SKIPPED_SPINS = 64;
/** A poll of an empty queue takes some nanoseconds. */
const POLLS_EACH_MICROSECOND = 100;
const MAX_BURST_POLLS = 1024;
const FULL_BURST_ONE_IN = 32;
/** With one CPU every wait is a spin, and the clock can be a system call, so only one in this many is timed. */
const TIME_ONE_IN = 32;
/** A spin that lasts this much longer than it asked has yielded a whole time slice to another process. */
const OVERRUN_MILLISECONDS = 1;
const MAX_SKIPS_AFTER_OVERRUN = 1024;

/**
 * Decides how long one turn of the event loop may poll, and how to wait: first a burst of polls, then a spin that yields
 * the CPU between polls, and then sleep.
 */
export class SpinPolicy {
  readonly #hasOneCpu: boolean;
  readonly #now: () => number;
  #work = 0;
  #allowedWork = LEAST_WORK;
  #lastTurnEndedAt = 0;
  #skipsLeft = 0;
  #backOff = 0;
  #untimedLeft = 0;
  #overrunsAt = 0;
  #overrunSkips = 0;
  #emptyBursts = 0;
  #burstWasEmpty = false;

  constructor(cpus = availableParallelism(), now = (): number => performance.now()) {
    this.#hasOneCpu = cpus === 1;
    this.#now = now;
  }

  beginTurn(): void {
    this.#work = 0;
  }

  /** A round found completions. A small message counts as one unit of work. */
  worked(units: number): void {
    this.#work += units;
  }

  /** Whether timers and other I/O must now get their turn. The clock is read only then. */
  turnIsOver(): boolean {
    if (this.#work < this.#allowedWork) return false;
    const now = this.#now();
    const fitting = (this.#work * TURN_MILLISECONDS) / (now - this.#lastTurnEndedAt);
    this.#allowedWork = Math.max(LEAST_WORK, Math.min(MOST_WORK, fitting)) | 0;
    this.#lastTurnEndedAt = now;
    return true;
  }

  /**
   * The polls to make before spinning. A peer on the same CPU cannot answer meanwhile, so bursts that find nothing are
   * cut short, but for one now and then.
   */
  burst(microseconds: number): number {
    if (this.#hasOneCpu || microseconds === 0) return 0;
    this.#emptyBursts = this.#burstWasEmpty ? (this.#emptyBursts + 1) % FULL_BURST_ONE_IN : 0;
    this.#burstWasEmpty = false;
    return Math.min(MAX_BURST_POLLS, microseconds * POLLS_EACH_MICROSECOND) >> Math.max(0, this.#emptyBursts - 1);
  }

  /** After an empty burst: whether to spin for so long. If so, `spun` must follow. Spins that find nothing back off exponentially. */
  shouldSpin(microseconds: number): boolean {
    this.#burstWasEmpty = true;
    if (this.#skipsLeft > 0) {
      this.#skipsLeft--;
      return false;
    }
    if (this.#untimedLeft-- === 0) {
      this.#overrunsAt = this.#now() + microseconds / 1000 + OVERRUN_MILLISECONDS;
    }
    return true;
  }

  spun(found: boolean): void {
    if (this.#untimedLeft < 0 && this.#overran()) {
      this.#skipsLeft = this.#overrunSkips >> 2;
    } else if (found) {
      this.#backOff >>= 1;
    } else {
      this.#skipsLeft = this.#backOff;
      this.#backOff = Math.min(MAX_SKIPPED_SPINS, 2 * this.#backOff + 1);
    }
  }

  /** On a busy CPU it is better to sleep, since the scheduler wakes a sleeper ahead of the others. */
  #overran(): boolean {
    const overran = this.#now() > this.#overrunsAt;
    // One overrun may be a compiler's thread, and only a run of them is a busy neighbour.
    this.#overrunSkips = overran
      ? Math.min(4 * MAX_SKIPS_AFTER_OVERRUN, 4 * this.#overrunSkips + 1)
      : this.#overrunSkips >> 1;
    this.#untimedLeft = overran || !this.#hasOneCpu ? 0 : TIME_ONE_IN - 1;
    return overran;
  }
}
