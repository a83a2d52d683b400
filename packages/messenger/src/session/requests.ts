import { abortError, onAbort, startDeadline } from '@verbline/core/internal';
import type { Message } from '../api.js';
import type { Outgoing } from './outgoing.js';
import { TidTable } from './tid-table.js';

const LONGEST_SWEEP = 250;
const SWEEPS_PER_TIMEOUT = 16;

export interface Pending {
  tid: number;
  /** Undefined for a ping. */
  message: Outgoing | undefined;
  timeout: number;
  /** 0 until the first sweep that sees it. */
  deadline: number;
  resolve(reply: Message): void;
  reject(error: Error): void;
  forgetSignal: (() => void) | undefined;
}

export interface RequestsOwner {
  /** Nobody waits for its answer any more. */
  abandoned(pending: Pending): void;
  timeoutError(pending: Pending): Error;
}

/**
 * The requests and pings that wait for an answer. One timer sweeps them all and alone reads the clock, so a request
 * that is answered in time pays for neither. A deadline is never early, and late by a sixteenth at most.
 */
export class Requests {
  readonly #pending = new TidTable<Pending>();
  readonly #owner: RequestsOwner;
  #sweepDelay = Number.POSITIVE_INFINITY;
  #cancelSweep: (() => void) | undefined;
  #sweepAt = 0;

  constructor(owner: RequestsOwner) {
    this.#owner = owner;
  }

  get size(): number {
    return this.#pending.size;
  }

  nextTid(): number {
    return this.#pending.nextTid();
  }

  wait(tid: number, message: Outgoing | undefined, timeout: number, signal?: AbortSignal): Promise<Message> {
    const delay = Math.min(LONGEST_SWEEP, timeout / SWEEPS_PER_TIMEOUT);
    if (delay < this.#sweepDelay) this.#sweepWithin(delay);
    return new Promise((resolve, reject) => {
      const pending: Pending = { tid, message, timeout, deadline: 0, resolve, reject, forgetSignal: undefined };
      this.#pending.add(pending);
      if (signal) pending.forgetSignal = onAbort(signal, () => this.#abandon(pending, abortError(signal)));
    });
  }

  /** Undefined for an answer that comes after its deadline. */
  take(tid: number): Pending | undefined {
    const pending = this.#pending.take(tid);
    pending?.forgetSignal?.();
    return pending;
  }

  oldestOfType(type: number): number {
    return this.#oldestFirst(({ message }) => message?.type === type)[0]?.tid ?? 0;
  }

  fail(error: Error, isDoomed: (pending: Pending) => boolean): void {
    for (const { tid } of this.#oldestFirst(isDoomed)) this.take(tid)?.reject(error);
    if (this.#pending.size === 0) this.#stopSweeping();
  }

  #oldestFirst(isWanted: (pending: Pending) => boolean): Pending[] {
    const wanted = this.#pending.values().filter(isWanted);
    return wanted.sort((a, b) => a.tid - b.tid);
  }

  #abandon(pending: Pending, error: Error): void {
    this.take(pending.tid);
    this.#owner.abandoned(pending);
    pending.reject(error);
  }

  #stopSweeping(): void {
    this.#cancelSweep?.();
    this.#cancelSweep = undefined;
    this.#sweepDelay = Number.POSITIVE_INFINITY;
  }

  #sweepWithin(delay: number): void {
    const at = performance.now() + delay;
    this.#sweepDelay = delay;
    if (this.#cancelSweep && this.#sweepAt <= at) return;
    this.#cancelSweep?.();
    this.#sweepAt = at;
    this.#cancelSweep = startDeadline(Math.ceil(delay), () => this.#sweep());
  }

  #sweep(): void {
    this.#stopSweeping();
    const now = performance.now();
    let soonest = Number.POSITIVE_INFINITY;
    for (const pending of this.#pending.values()) {
      pending.deadline ||= now + pending.timeout;
      if (pending.deadline > now) soonest = Math.min(soonest, pending.deadline - now);
    }
    for (const pending of this.#oldestFirst(({ deadline }) => deadline <= now)) {
      this.#abandon(pending, this.#owner.timeoutError(pending));
    }
    if (this.#pending.size > 0) this.#sweepWithin(Math.min(LONGEST_SWEEP, soonest));
    else this.#pending.trim();
  }
}
