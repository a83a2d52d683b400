import { errorCode } from '@verbline/core/internal';
import { COMPLETION_WORDS, type Device } from '../device.js';
import type { Fabric } from '../fabric.js';
import { callFailed, deviceFailed } from '../failures.js';
import { Pacer } from './pacer.js';
import { Pool } from './pool.js';
import { QueuePairs } from './queue-pairs.js';
import { WindowShares } from './window-shares.js';

/** Time passes only in ticks, so a stall of our own event loop counts as one tick and is not blamed on a peer. */
export const TICK_MILLISECONDS = 250;
const QUIET_TICKS_BEFORE_TRIM = 4;
const MAX_DRAIN_POLLS = 4096;
const BYTES_EACH_WORK_UNIT_LOG2 = 15;

/** The owner of one queue pair. Only `notify` may run a program's code. */
export interface EngineUser {
  readonly pollingMicroseconds: number;
  /** The engine's marks that the user is in its lists. */
  awaitsNotify: boolean;
  awaitsFlush: boolean;
  /** Gives the bytes that the completion moved. */
  complete(tag: number, status: number, length: number): number;
  /** Follows the last `complete` of a poll, before any slot can be used again. */
  polled?(): void;
  /** The device reports that the queue pair is in the error state. */
  queuePairFailed(reason: string): void;
  /** A request could not be posted. */
  postFailed(error: Error): void;
  notify(): void;
  /** Queues all that should be sent now. */
  flush(): void;
  submitted(): void;
  tick(): void;
  /** Releases the queue pair and leaves the engine. */
  abort(error: Error): void;
}

const resolved = Promise.resolve();

/**
 * Drives one open device from the event loop. Each step posts what was written, polls, and tells the users; between
 * steps the program's own ticks and promises run, so that its replies share the next post.
 */
export class Engine {
  readonly name: string;
  readonly device: Device;
  readonly lockLimit: number;
  readonly pool: Pool;
  readonly queuePairs: QueuePairs;
  readonly windows = new WindowShares();
  readonly #users = new Map<number, EngineUser>();
  readonly #pacer = new Pacer();
  readonly #stopTicking: () => void;
  readonly #onClose: () => void;
  #toNotify: EngineUser[] = [];
  #toFlush: EngineUser[] = [];
  #afterDrain: (() => void)[] = [];
  #mode: 'asleep' | 'polling' | 'yielded' | 'closed' = 'asleep';
  #stepScheduled = false;
  #spinMicroseconds = 0;
  #refs = 0;
  #quietTicks = 0;

  constructor(fabric: Fabric, name: string, onClose: () => void) {
    this.name = name;
    this.lockLimit = fabric.lockLimit();
    this.#onClose = onClose;
    this.device = fabric.open(name, {
      completion: () => {
        if (this.#mode === 'asleep') this.#beginTurn();
      },
      postFailed: (qpId, error) => {
        // iWARP may refuse a post once the peer has closed, which is no fault of the device.
        if (errorCode(error) === 'ENOTCONN') this.#users.get(qpId)?.queuePairFailed('the peer closed the connection');
        else this.#users.get(qpId)?.postFailed(callFailed(name, error));
      },
      queuePairFailed: (qpId, reason) => this.#users.get(qpId)?.queuePairFailed(reason),
      fatal: (reason) => this.fail(deviceFailed(name, reason)),
    });
    this.pool = new Pool(this.device);
    this.queuePairs = new QueuePairs(this.device);
    this.#stopTicking = fabric.every(TICK_MILLISECONDS, () => this.#tick());
  }

  join(qpId: number, user: EngineUser): void {
    this.#users.set(qpId, user);
  }

  leave(qpId: number): void {
    this.#users.delete(qpId);
    this.closeIfUnused();
  }

  closeIfUnused(): void {
    if (this.#users.size > 0 || this.#mode === 'closed') return;
    this.#mode = 'closed';
    this.#stopTicking();
    this.device.close();
    this.#onClose();
  }

  /** Counts the users that keep the process alive. */
  addRef(change: 1 | -1): void {
    this.#refs += change;
    if (this.#refs === (change > 0 ? 1 : 0)) this.device.setRef(change > 0);
  }

  requestNotify(user: EngineUser): void {
    if (user.awaitsNotify) return;
    user.awaitsNotify = true;
    this.#toNotify.push(user);
    this.#schedule();
  }

  requestFlush(user: EngineUser): void {
    if (user.awaitsFlush) return;
    user.awaitsFlush = true;
    this.#toFlush.push(user);
    this.#schedule();
  }

  /** A disconnect or an error can overtake the last data, so it is acted on only once the queues are empty. */
  afterDrain(action: () => void): void {
    this.#afterDrain.push(action);
    this.#schedule();
  }

  fail(error: Error): void {
    for (const user of [...this.#users.values()]) user.abort(error);
  }

  flush(): void {
    const users = this.#toFlush;
    if (users.length === 0) return;
    this.#toFlush = [];
    for (const user of users) {
      user.awaitsFlush = false;
      user.flush();
    }
    if (this.#mode === 'closed') return;
    this.device.submit();
    for (const user of users) user.submitted();
  }

  /** A tick queued from a promise runs after every other tick and promise of this turn. */
  #schedule(): void {
    if (this.#stepScheduled) return;
    this.#stepScheduled = true;
    void resolved.then(this.#queueStep);
  }

  readonly #queueStep = (): void => process.nextTick(this.#scheduledStep);

  readonly #scheduledStep = (): void => {
    this.#stepScheduled = false;
    this.#step();
  };

  #beginTurn(): void {
    this.#mode = 'polling';
    this.#pacer.beginTurn();
    // Two steps in a row could fail a new connection before the promises that hand it over have run.
    if (!this.#stepScheduled) this.#step();
  }

  #step(): void {
    try {
      this.flush();
      if (this.#mode === 'polling') this.#pollRound();
      if (this.#afterDrain.length > 0) this.#runAfterDrain();
    } catch (error) {
      this.fail(callFailed(this.name, error));
    }
    if (this.#mode === 'polling') this.#schedule();
    if (this.#toNotify.length > 0) this.#notify();
  }

  #pollRound(): void {
    if (this.#pacer.turnIsOver()) {
      this.#mode = 'yielded';
      setImmediate(() => this.#mode === 'yielded' && this.#beginTurn());
      return;
    }
    // Spinning would hold up users that still have news to act on.
    const idle = this.#toNotify.length + this.#toFlush.length + this.#afterDrain.length === 0;
    const spin = idle && this.#spinMicroseconds > 0 && this.#pacer.shouldSpin() ? this.#spinMicroseconds : 0;
    const found = this.#poll(spin);
    if (spin > 0) this.#pacer.spun(found);
    if (found) return;
    this.device.arm();
    if (this.#poll(0)) return;
    this.#mode = 'asleep';
    this.#spinMicroseconds = 0;
  }

  /** Says whether there were completions. */
  #poll(spinMicroseconds: number): boolean {
    const count = this.device.poll(spinMicroseconds);
    if (count === 0) {
      this.queuePairs.drained();
      return false;
    }
    const entries = this.device.completions;
    let bytes = 0;
    for (let at = 0; at < count * COMPLETION_WORDS; at += COMPLETION_WORDS) {
      const user = this.#users.get(entries[at] as number);
      if (!user) continue;
      this.#spinMicroseconds = user.pollingMicroseconds;
      bytes += user.complete(entries[at + 1] as number, entries[at + 2] as number, entries[at + 3] as number);
    }
    for (let at = 0; at < count * COMPLETION_WORDS; at += COMPLETION_WORDS) {
      if (at === 0 || entries[at] !== entries[at - COMPLETION_WORDS])
        this.#users.get(entries[at] as number)?.polled?.();
    }
    this.#quietTicks = 0;
    this.#pacer.worked(1 + (count >> 2) + (bytes >> BYTES_EACH_WORK_UNIT_LOG2));
    return true;
  }

  #drain(): void {
    for (let polls = 0; polls < MAX_DRAIN_POLLS && this.#mode !== 'closed' && this.#poll(0); polls++);
  }

  #runAfterDrain(): void {
    this.#drain();
    for (const action of this.#afterDrain.splice(0)) action();
  }

  #notify(): void {
    const users = this.#toNotify;
    this.#toNotify = [];
    let done = 0;
    try {
      for (; done < users.length; done++) {
        const user = users[done] as EngineUser;
        user.awaitsNotify = false;
        user.notify();
      }
    } finally {
      // One connection's handler threw. If the program survives that, the others must not lose their news.
      for (const user of done < users.length ? users.slice(done) : []) {
        user.awaitsNotify = false;
        this.requestNotify(user);
      }
    }
  }

  #tick(): void {
    try {
      this.#drain();
      for (const user of this.#users.values()) user.tick();
      if (this.#mode === 'closed') return;
      this.pool.tick();
      if (++this.#quietTicks >= QUIET_TICKS_BEFORE_TRIM) this.device.trim?.();
    } catch (error) {
      this.fail(callFailed(this.name, error));
    }
  }
}
