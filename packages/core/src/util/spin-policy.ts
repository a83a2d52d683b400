const TURN_MILLISECONDS = 1;
/** A turn's bounds in units of work, which hold whatever the clock says. libuv reads a socket up to 32 times a turn. */
const LEAST_WORK = 4;
const MOST_WORK = 32;
const MAX_SKIPPED_SPINS = 64;

/** Decides how long one turn of the event loop may poll, and whether spinning pays. */
export class SpinPolicy {
  #work = 0;
  #allowedWork = LEAST_WORK;
  #lastTurnEndedAt = 0;
  #skipsLeft = 0;
  #backOff = 0;

  beginTurn(): void {
    this.#work = 0;
  }

  /** A round found completions. A small message counts as one unit of work. */
  worked(units: number): void {
    this.#work += units;
  }

  /** Whether timers and other I/O must now get their turn. The clock can be a system call, so it is read only then. */
  turnIsOver(): boolean {
    if (this.#work < this.#allowedWork) return false;
    const now = performance.now();
    const fitting = (this.#work * TURN_MILLISECONDS) / (now - this.#lastTurnEndedAt);
    this.#allowedWork = Math.max(LEAST_WORK, Math.min(MOST_WORK, fitting)) | 0;
    this.#lastTurnEndedAt = now;
    return true;
  }

  /** Whether to spin now. Spins that find nothing back off exponentially. */
  shouldSpin(): boolean {
    if (this.#skipsLeft === 0) return true;
    this.#skipsLeft--;
    return false;
  }

  spun(found: boolean): void {
    if (found) {
      this.#backOff >>= 1;
      return;
    }
    this.#skipsLeft = this.#backOff;
    this.#backOff = Math.min(MAX_SKIPPED_SPINS, 2 * this.#backOff + 1);
  }
}
