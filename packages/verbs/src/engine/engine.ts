import { errorCode } from '@verbline/core/internal';
import { COMPLETION_WORDS, type Device } from '../device.js';
import type { Fabric } from '../fabric.js';
import { callFailed, deviceFailed } from '../failures.js';
import type { Budget } from './budget.js';
import { Pacer } from './pacer.js';
import { Pool } from './pool.js';
import { QueuePairs } from './queue-pairs.js';
import type { Holding, Tenant } from './tenant.js';
import { WindowShares } from './window-shares.js';

/** Time passes only in ticks, so a stall of our own event loop counts as one tick and is not blamed on a peer. */
export const TICK_MILLISECONDS = 250;
/** Memory for chunks is not pinned, and is dear to map again, so it is kept through a pause. */
const QUIET_TICKS_BEFORE_TRIM = 10_000 / TICK_MILLISECONDS;
const MAX_DRAIN_POLLS = 4096;
const BYTES_EACH_WORK_UNIT_LOG2 = 15;

const resolved = Promise.resolve();

/**
 * Drives one open device from the event loop. Each step posts what was written, polls, and tells the tenants; between
 * steps the program's own ticks and promises run, so that its replies share the next post.
 */
export class Engine {
  readonly name: string;
  readonly device: Device;
  readonly lockLimit: number;
  readonly pool: Pool;
  readonly queuePairs: QueuePairs;
  readonly windows = new WindowShares();
  readonly #tenants = new Map<number, Tenant>();
  readonly #pacer = new Pacer();
  readonly #stopTicking: () => void;
  readonly #onClose: () => void;
  #toNotify: Tenant[] = [];
  #toFlush: Tenant[] = [];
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
        if (errorCode(error) === 'ENOTCONN') this.#tenants.get(qpId)?.queuePairFailed('the peer closed the connection');
        else this.#tenants.get(qpId)?.failSoon(callFailed(name, error));
      },
      queuePairFailed: (qpId, reason) => this.#tenants.get(qpId)?.queuePairFailed(reason),
      fatal: (reason) => this.fail(deviceFailed(name, reason)),
    });
    this.pool = new Pool(this.device);
    this.queuePairs = new QueuePairs(this.device);
    this.#stopTicking = fabric.every(TICK_MILLISECONDS, () => this.#tick());
  }

  /** Pins `bytes` and makes a queue pair, or does neither. */
  hold(bytes: number, depth: number, inline: number, budget: Budget): Holding {
    const memory = this.pool.allocateOwn(bytes, budget);
    try {
      const lease = this.pool.orAfterTrimming(() => this.queuePairs.create(depth, inline, budget.limit));
      return { ...lease, engine: this, memory };
    } catch (error) {
      this.pool.releaseOwn(memory);
      throw error;
    }
  }

  join(qpId: number, tenant: Tenant): void {
    this.#tenants.set(qpId, tenant);
  }

  leave(qpId: number): void {
    this.#tenants.delete(qpId);
    this.closeIfUnused();
  }

  closeIfUnused(): void {
    if (this.#tenants.size > 0 || this.#mode === 'closed') return;
    this.#mode = 'closed';
    this.#stopTicking();
    this.device.close();
    this.#onClose();
  }

  /** Counts the tenants that keep the process alive. */
  addRef(change: 1 | -1): void {
    this.#refs += change;
    if (this.#refs === (change > 0 ? 1 : 0)) this.device.setRef(change > 0);
  }

  requestNotify(tenant: Tenant): void {
    if (tenant.awaitsNotify) return;
    tenant.awaitsNotify = true;
    this.#toNotify.push(tenant);
    this.#schedule();
  }

  requestFlush(tenant: Tenant): void {
    if (tenant.awaitsFlush) return;
    tenant.awaitsFlush = true;
    this.#toFlush.push(tenant);
    this.#schedule();
  }

  /** A disconnect or an error can overtake the last data, so it is acted on only once the queues are empty. */
  afterDrain(action: () => void): void {
    this.#afterDrain.push(action);
    this.#schedule();
  }

  fail(error: Error): void {
    for (const tenant of [...this.#tenants.values()]) tenant.abort(error);
  }

  flush(): void {
    const tenants = this.#toFlush;
    if (tenants.length === 0) return;
    this.#toFlush = [];
    for (const tenant of tenants) {
      tenant.awaitsFlush = false;
      tenant.flush();
    }
    if (this.#mode === 'closed') return;
    this.device.submit();
    for (const tenant of tenants) tenant.submitted();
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
    // Spinning would hold up tenants that still have news to act on.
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
      const tenant = this.#tenants.get(entries[at] as number);
      if (!tenant) continue;
      this.#spinMicroseconds = tenant.pollingMicroseconds;
      bytes += tenant.complete(entries[at + 1] as number, entries[at + 2] as number, entries[at + 3] as number);
    }
    for (let at = 0; at < count * COMPLETION_WORDS; at += COMPLETION_WORDS) {
      if (at === 0 || entries[at] !== entries[at - COMPLETION_WORDS])
        this.#tenants.get(entries[at] as number)?.polled();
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
    const tenants = this.#toNotify;
    this.#toNotify = [];
    let done = 0;
    try {
      for (; done < tenants.length; done++) {
        const tenant = tenants[done] as Tenant;
        tenant.awaitsNotify = false;
        tenant.notify();
      }
    } finally {
      // One connection's handler threw. If the program survives that, the others must not lose their news.
      for (const tenant of done < tenants.length ? tenants.slice(done) : []) {
        tenant.awaitsNotify = false;
        this.requestNotify(tenant);
      }
    }
  }

  #tick(): void {
    try {
      this.#drain();
      for (const tenant of this.#tenants.values()) tenant.tick();
      if (this.#mode === 'closed') return;
      this.pool.tick();
      if (++this.#quietTicks >= QUIET_TICKS_BEFORE_TRIM) this.device.trim?.();
    } catch (error) {
      this.fail(callFailed(this.name, error));
    }
  }
}
