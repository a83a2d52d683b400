import { abortError, startDeadline } from '@verbline/core/internal';
import type { Message } from '../api.js';
import { onAbort } from '../signals.js';
import type { Outgoing } from './outgoing.js';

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
  readonly #pending = new Map<number, Pending>();
  readonly #owner: RequestsOwner;
  #lastTid = 0;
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
    return ++this.#lastTid;
  }

  wait(tid: number, message: Outgoing | undefined, timeout: number, signal?: AbortSignal): Promise<Message> {
    const delay = Math.min(LONGEST_SWEEP, timeout / SWEEPS_PER_TIMEOUT);
    if (delay < this.#sweepDelay) this.#sweepWithin(delay);
    return new Promise((resolve, reject) => {
      const pending: Pending = { tid, message, timeout, deadline: 0, resolve, reject, forgetSignal: undefined };
      this.#pending.set(tid, pending);
      if (signal) pending.forgetSignal = onAbort(signal, () => this.#abandon(pending, abortError(signal)));
    });
  }

  /** Undefined for an answer that comes after its deadline. */
  take(tid: number): Pending | undefined {
    const pending = this.#pending.get(tid);
    this.#pending.delete(tid);
    pending?.forgetSignal?.();
    return pending;
  }

  fail(error: Error, isDoomed: (pending: Pending) => boolean): void {
    for (const pending of this.#pending.values()) if (isDoomed(pending)) this.take(pending.tid)?.reject(error);
    if (this.#pending.size === 0) this.#stopSweeping();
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
      if (pending.deadline <= now) this.#abandon(pending, this.#owner.timeoutError(pending));
      else soonest = Math.min(soonest, pending.deadline - now);
    }
    if (this.#pending.size > 0) this.#sweepWithin(Math.min(LONGEST_SWEEP, soonest));
  }
}
