import { prepareChunk } from '../socket/receive-buffer.js';
import { SpinPolicy } from './spin-policy.js';

const TURN_MILLISECONDS = 1;
/** A turn's bounds in units of work, which hold whatever the clock says. libuv reads a socket up to 32 times a turn. */
const LEAST_WORK = 4;
const MOST_WORK = 32;
/** So many bytes count as much as a small message. */
export const BYTES_EACH_WORK_UNIT_LOG2 = 15;

/** What `step` asks of the addon. */
const STOP = 0;
const AGAIN = 1;
const AGAIN_AT_TOP_LEVEL = 2;

const resolved = Promise.resolve();

export interface PollTarget {
  /** The loop's mark that the target is in its queue. */
  awaitsNotify: boolean;
  /** The only member that may run a program's code. */
  notify(): void;
}

/**
 * Drives a device, or a set of rings, from the event loop. The addon calls `step` for as long as it asks, and runs the
 * program's ticks and promises in between. A step notifies one target, so that its reply does not wait for the others.
 */
export abstract class PollLoop {
  /** The longest spin that the latest traffic allows. */
  spinMicroseconds = 0;
  /** Set while `flush` has work. */
  needsFlush = false;
  /** Set when the program writes. */
  hasWrites = false;
  mode: 'asleep' | 'polling' | 'yielded' | 'closed' = 'asleep';
  readonly #policy: SpinPolicy;
  readonly #topLevel: (() => void)[] = [];
  /** The targets of the last poll, in reverse, and those that have asked since. */
  #batch: PollTarget[] = [];
  #waiting: PollTarget[] = [];
  #isScheduled = false;
  #work = 0;
  #allowedWork = LEAST_WORK;
  #turnEndedAt = 0;

  /** With `yields`, a spin gives the processor to whoever else wants it. */
  constructor(protected readonly yields: boolean) {
    this.#policy = new SpinPolicy(yields);
  }

  /** Takes what has come, spinning for it if asked. Gives its units of work, or -1 if the event loop has other work. */
  protected abstract poll(spinMicroseconds: number): number;
  /** Asks to be woken by whatever comes next, and polls once more. */
  protected abstract arm(): number;
  /** Asks for a step in the event loop's next iteration. */
  protected abstract wake(): void;
  protected flush(): void {}
  protected beginTurn(): void {}

  requestNotify(target: PollTarget): void {
    if (target.awaitsNotify) return;
    target.awaitsNotify = true;
    this.#waiting.push(target);
    if (this.mode !== 'polling') this.schedule();
  }

  /** Calls back outside every callback scope of Node's, as libuv calls Node's own readers. */
  atTopLevel(action: () => void): void {
    this.#topLevel.push(action);
    if (this.mode === 'asleep') this.yield();
    else if (this.mode === 'closed') this.schedule();
  }

  /** Asks for a step that does not poll. A tick that is queued from a promise runs after all others of this turn. */
  schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    void resolved.then(this.#queueStep);
  }

  readonly step = (isAtTopLevel = false): number => {
    if (isAtTopLevel) this.#run(this.#topLevel.shift());
    else if (this.mode !== 'closed') {
      if (this.mode !== 'polling') this.#beginTurn();
      // Two steps in a row could fail a new connection before the promises that hand it over have run.
      if (this.#isScheduled) return AGAIN;
      if (this.needsFlush) this.flush();
      if (this.#batch.length === 0 && this.#topLevel.length === 0) this.#fillBatch();
      this.#run(this.#batch.pop());
    }
    // A reply that a handler wrote need not wait for ticks and promises.
    if (this.hasWrites) this.flush();
    if (this.#topLevel.length > 0) return AGAIN_AT_TOP_LEVEL;
    if (this.mode === 'polling') return AGAIN;
    if (this.#hasWork) this.schedule();
    return STOP;
  };

  /** Lets timers and other I/O have their turn, and then goes on. */
  protected yield(): void {
    if (this.mode === 'closed') return;
    if (this.mode === 'asleep') this.#policy.wake();
    this.mode = 'yielded';
    this.wake();
  }

  /** Targets are still notified afterwards. */
  protected stop(): void {
    this.mode = 'closed';
    this.schedule();
  }

  get #hasWork(): boolean {
    return this.needsFlush || this.#batch.length + this.#waiting.length > 0;
  }

  #beginTurn(): void {
    if (this.mode === 'asleep') this.#policy.wake();
    this.mode = 'polling';
    this.#work = 0;
    this.beginTurn();
  }

  #fillBatch(): void {
    if (this.#work >= this.#allowedWork) {
      this.#endTurn();
      return;
    }
    // Spinning or sleeping would hold up targets that still have work.
    const isBusy = this.needsFlush || this.#waiting.length > 0;
    const spin = isBusy || !this.#policy.spins ? 0 : this.spinMicroseconds;
    if (spin > 0 && !this.yields) prepareChunk();
    let work = spin > 0 && this.yields ? this.#policy.yielding(spin, this.#spin) : this.poll(spin);
    if (work === 0 && !isBusy) work = this.arm();
    if (this.mode === 'closed') return;
    if (work < 0) this.yield();
    else if (work > 0 || isBusy) this.#work += work || 1;
    else {
      this.mode = 'asleep';
      this.#policy.sleep(this.spinMicroseconds);
    }
    const empty = this.#batch;
    this.#batch = this.#waiting.reverse();
    this.#waiting = empty;
  }

  /** The next turn gets as much work as would have fitted this one's time. The clock is read only here. */
  #endTurn(): void {
    const now = performance.now();
    const fitting = (this.#work * TURN_MILLISECONDS) / (now - this.#turnEndedAt);
    this.#allowedWork = Math.max(LEAST_WORK, Math.min(MOST_WORK, fitting)) | 0;
    this.#turnEndedAt = now;
    this.yield();
  }

  /** If a handler throws and the program survives, the next step goes on from there. */
  #run(job: PollTarget | (() => void) | undefined): void {
    try {
      if (typeof job === 'function') job();
      else if (job) {
        job.awaitsNotify = false;
        job.notify();
      }
    } catch (error) {
      this.yield();
      if (typeof job === 'object') this.requestNotify(job);
      this.schedule();
      throw error;
    }
  }

  readonly #spin = (microseconds: number): number => this.poll(microseconds);

  readonly #queueStep = (): void => process.nextTick(this.#scheduledStep);

  readonly #scheduledStep = (): void => {
    this.#isScheduled = false;
    if (this.needsFlush) this.flush();
    this.#batch = this.#waiting.splice(0).reverse().concat(this.#batch);
    while (this.#batch.length > 0) this.#run(this.#batch.pop());
    while (this.mode === 'closed' && this.#topLevel.length > 0) this.#run(this.#topLevel.shift());
    if (this.hasWrites) this.flush();
    if (this.mode !== 'polling' && this.#hasWork) this.schedule();
  };
}
