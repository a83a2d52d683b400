const MAX_ROUNDS = 32;
const MAX_TURN_MILLISECONDS = 1;
/** The clock can be a system call, so it is read only after this much work. */
const WORK_BETWEEN_CLOCK_READS = 4;
const MAX_SKIPPED_SPINS = 64;

/** Decides how long one turn of the event loop may poll, and whether spinning pays. */
export class Pacer {
  #rounds = 0;
  #work = 0;
  #startedAt = 0;
  #skipsLeft = 0;
  #backOff = 0;

  beginTurn(): void {
    this.#rounds = 0;
    this.#work = 0;
    this.#startedAt = 0;
  }

  /** A round found completions. Small messages count as one unit of work each. */
  worked(units: number): void {
    this.#rounds++;
    this.#work += units;
  }

  /** Whether timers and other I/O must now get their turn. */
  turnIsOver(): boolean {
    if (this.#rounds >= MAX_ROUNDS) return true;
    if (this.#work < WORK_BETWEEN_CLOCK_READS) return false;
    const heavy = this.#work >= MAX_ROUNDS;
    this.#work = 0;
    if (heavy) return true;
    const now = performance.now();
    // The work before the first reading was not timed, so it counts as half a turn.
    this.#startedAt ||= now - MAX_TURN_MILLISECONDS / 2;
    return now - this.#startedAt >= MAX_TURN_MILLISECONDS;
  }

  /** Whether to spin now. After a spin that found nothing, ever more chances are skipped. */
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
