import { type Notified, NotifyQueue, Queue, ReceiveBuffer, SpinPolicy } from '@verbline/core/internal';
import { COMPLETION_WORDS, type Device, type DeviceEvents } from '../device/device.js';
import { callFailed, deviceFailed } from '../device/errors.js';
import { CompletionQueues } from './completion-queues.js';

const MAX_DRAIN_POLLS = 4096;
const BYTES_EACH_WORK_UNIT_LOG2 = 15;

const resolved = Promise.resolve();

/** The owner of one queue pair, as the poller sees it. Only `notify` may run a program's code. */
export interface PollTarget extends Notified {
  readonly pollingMicroseconds: number;
  /** The poller's mark that the target waits for a flush. */
  awaitsFlush: boolean;
  /** Gives the bytes that the completion moved. */
  complete(wrId: number, status: number, length: number): number;
  /** Queues all that should be sent now. */
  flush(): void;
  /** What `flush` queued has been posted. */
  submitted(): void;
  tick(): void;
  postFailed(error: Error): void;
  queuePairFailed(reason: string): void;
  abort(error: Error): void;
}

/**
 * Drives one open device from the event loop. Each step posts what was written, polls, and notifies the targets. Between
 * steps the program's own ticks and promises run, so that what they write shares the next post.
 */
export class Poller {
  readonly name: string;
  readonly device: Device;
  readonly queues: CompletionQueues;
  /** By the id of their queue pairs. */
  readonly targets = new Map<number, PollTarget>();
  /** Set by a target when the program writes. */
  hasWrites = false;
  hasFailed = false;
  readonly #policy = new SpinPolicy();
  readonly #toNotify = new NotifyQueue<PollTarget>();
  readonly #toFlush = new Queue<PollTarget>();
  readonly #afterDrain: (() => void)[] = [];
  #mode: 'asleep' | 'polling' | 'yielded' | 'closed' = 'asleep';
  #stepScheduled = false;
  #spinMicroseconds = 0;
  #refs = 0;

  constructor(name: string, open: (events: DeviceEvents) => Device, inlineSteps: readonly number[]) {
    this.name = name;
    this.device = open({
      completion: () => this.#pollStep(),
      postFailed: (qpId, error) => this.targets.get(qpId)?.postFailed(error),
      queuePairFailed: (qpId, reason) => this.targets.get(qpId)?.queuePairFailed(reason),
      fatal: (reason) => this.#fail(deviceFailed(name, reason)),
    });
    this.queues = new CompletionQueues(this.device, inlineSteps);
  }

  get isClosed(): boolean {
    return this.#mode === 'closed';
  }

  /** Targets are still notified afterwards. */
  close(): void {
    this.#mode = 'closed';
    this.device.close();
    if (this.#hasWork) this.#schedule();
  }

  /** Counts the targets that keep the process alive. */
  addRef(change: 1 | -1): void {
    this.#refs += change;
    if (this.#refs === (change > 0 ? 1 : 0)) this.device.setRef(change > 0);
  }

  requestNotify(target: PollTarget): void {
    if (this.#toNotify.add(target) && this.#mode !== 'polling') this.#schedule();
  }

  requestFlush(target: PollTarget): void {
    if (target.awaitsFlush) return;
    target.awaitsFlush = true;
    this.#toFlush.push(target);
    if (this.#mode !== 'polling') this.#schedule();
  }

  /** A disconnect or an error can overtake the last data, so it is acted on only once the queues are empty. */
  afterDrain(action: () => void): void {
    this.#afterDrain.push(action);
    this.#schedule();
  }

  flush(): void {
    const targets = this.#toFlush;
    const count = targets.length;
    if (count === 0) return;
    for (let index = 0; index < count; index++) {
      const target = targets.at(index);
      target.awaitsFlush = false;
      target.flush();
    }
    if (this.#mode !== 'closed') this.device.submit();
    for (let left = count; left > 0; left--) targets.shift().submitted();
  }

  tick(): void {
    try {
      this.#drain();
      for (const target of this.targets.values()) target.tick();
    } catch (error) {
      this.#fail(callFailed(this.name, error));
    }
  }

  #fail(error: Error): void {
    this.hasFailed = true;
    for (const target of [...this.targets.values()]) target.abort(error);
  }

  /**
   * While polling, the device calls again by itself. Otherwise a step is needed to post and notify, and a tick that is
   * queued from a promise runs after every other tick and promise of this turn.
   */
  #schedule(): void {
    if (this.#stepScheduled || this.#mode === 'polling') return;
    this.#stepScheduled = true;
    void resolved.then(this.#queueStep);
  }

  readonly #queueStep = (): void => process.nextTick(this.#scheduledStep);

  readonly #scheduledStep = (): void => {
    this.#stepScheduled = false;
    this.#step(false);
  };

  /** Says whether to be called again. */
  #pollStep(): boolean {
    if (this.#mode === 'closed') return false;
    if (this.#mode !== 'polling') this.#policy.beginTurn();
    this.#mode = 'polling';
    // Two steps in a row could fail a new connection before the promises that hand it over have run.
    if (!this.#stepScheduled) this.#step(true);
    return this.#mode === 'polling';
  }

  #step(polls: boolean): void {
    try {
      // Until there is somebody to notify, the program has no ticks to run.
      do this.flush();
      while (polls && this.#mode === 'polling' && this.#pollRound());
      if (this.#afterDrain.length > 0) this.#runAfterDrain();
    } catch (error) {
      this.#fail(callFailed(this.name, error));
    }
    this.hasWrites = false;
    this.#toNotify.run(this.#resumeAt);
    // A reply that a handler wrote need not wait for ticks and promises.
    if (this.hasWrites) this.#flushOrFail();
    if (this.#mode !== 'polling' && this.#hasWork) this.#schedule();
  }

  #flushOrFail(): void {
    try {
      this.flush();
    } catch (error) {
      this.#fail(callFailed(this.name, error));
    }
  }

  get #hasWork(): boolean {
    return this.#toNotify.length + this.#toFlush.length + this.#afterDrain.length > 0;
  }

  #yield(): void {
    this.#mode = 'yielded';
    this.device.wake();
  }

  /** Says whether another round may follow at once. */
  #pollRound(): boolean {
    if (this.#policy.turnIsOver()) this.#yield();
    else if (this.#awaitCompletions()) return this.#toNotify.length + this.#afterDrain.length === 0;
    else this.#mode = 'asleep';
    return false;
  }

  /** If none come, the queues are left armed. */
  #awaitCompletions(): boolean {
    // Spinning would hold up targets that still have work.
    const spin = this.#hasWork ? 0 : this.#spinMicroseconds;
    const burst = this.#policy.burst(spin);
    if (burst > 0 && this.hasWrites) ReceiveBuffer.prepare();
    if (this.#poll(burst, 0)) return true;
    if (spin > 0 && this.#policy.shouldSpin(spin)) {
      const found = this.#poll(0, spin);
      this.#policy.spun(found);
      if (found) return true;
    }
    this.device.arm();
    this.#spinMicroseconds = 0;
    return this.#poll(0, 0);
  }

  /** Says whether there were completions. */
  #poll(burst: number, spinMicroseconds: number): boolean {
    const count = this.device.poll(spinMicroseconds, burst);
    if (count === 0) {
      this.queues.drained();
      return false;
    }
    const entries = this.device.completions;
    let bytes = 0;
    for (let at = 0; at < count * COMPLETION_WORDS; at += COMPLETION_WORDS) {
      const target = this.targets.get(entries[at] as number);
      if (!target) continue;
      this.#spinMicroseconds = target.pollingMicroseconds;
      bytes += target.complete(entries[at + 1] as number, entries[at + 2] as number, entries[at + 3] as number);
    }
    this.#policy.worked(1 + (count >> 2) + (bytes >> BYTES_EACH_WORK_UNIT_LOG2));
    return true;
  }

  #drain(): void {
    for (let polls = 0; polls < MAX_DRAIN_POLLS && !this.isClosed && this.#poll(0, 0); polls++);
  }

  #runAfterDrain(): void {
    this.#drain();
    for (const action of this.#afterDrain.splice(0)) action();
  }

  readonly #resumeAt = (target: PollTarget): void => {
    if (this.#mode === 'polling') this.#yield();
    this.requestNotify(target);
  };
}
