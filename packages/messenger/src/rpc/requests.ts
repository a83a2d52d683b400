import type { VerblineError } from '@verbline/core';
import { abortError, onAbort, startDeadline } from '@verbline/core/internal';
import type { Message } from '../api.js';
import { type Dialect, decodeFailure, FAILURE_TYPE } from '../dialect.js';
import { hex, timeoutError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import type { Outgoing } from '../session/outgoing.js';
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

/**
 * The requests and pings that wait for an answer. One timer sweeps them all and alone reads the clock, so a request
 * that is answered in time pays for neither. A deadline is never early, and late by a sixteenth at most.
 */
export class Requests {
  readonly pings = new Set<number>();
  readonly #pending = new TidTable<Pending>();
  readonly #session: SessionMachine;
  readonly #dialect: Dialect;
  #sweepDelay = Number.POSITIVE_INFINITY;
  #cancelSweep: (() => void) | undefined;
  #sweepAt = 0;

  constructor(session: SessionMachine, dialect: Dialect) {
    this.#session = session;
    this.#dialect = dialect;
  }

  get size(): number {
    return this.#pending.size;
  }

  /** Sends a request, or with no message a ping. */
  send(message: Outgoing | undefined, timeout: number, signal?: AbortSignal): Promise<Message> {
    const tid = this.#pending.nextTid();
    if (message) {
      message.tid = tid;
      message.isRequest = this.#dialect.marksRequests;
      this.#session.queue.add(message);
    } else {
      this.pings.add(tid);
    }
    const delay = Math.min(LONGEST_SWEEP, timeout / SWEEPS_PER_TIMEOUT);
    if (delay < this.#sweepDelay) this.#sweepWithin(delay);
    return new Promise((resolve, reject) => {
      const pending: Pending = { tid, message, timeout, deadline: 0, resolve, reject, forgetSignal: undefined };
      this.#pending.add(pending);
      if (signal) pending.forgetSignal = onAbort(signal, () => this.#abandon(pending, abortError(signal)));
      this.#session.wake();
    });
  }

  /** False if the message is not a reply. */
  answer(reply: Message): boolean {
    const { type, tid } = reply;
    if (!this.#dialect.isReply(type)) return false;
    // A monitor's answer to a ping has no tid.
    const pending = this.take(tid || (this.#oldestFirst(({ message }) => message?.type === type)[0]?.tid ?? 0));
    reply.type = pending?.message?.type ?? type;
    if (type === FAILURE_TYPE) pending?.reject(decodeFailure(reply));
    else pending?.resolve(reply);
    return true;
  }

  /** Undefined for an answer that comes after its deadline. */
  take(tid: number): Pending | undefined {
    const pending = this.#pending.take(tid);
    pending?.forgetSignal?.();
    if (!pending?.message) this.pings.delete(tid);
    return pending;
  }

  fail(error: Error, shouldDrop: (pending: Pending) => boolean): void {
    for (const { tid } of this.#oldestFirst(shouldDrop)) this.take(tid)?.reject(error);
    if (this.#pending.size === 0) this.#stopSweeping();
  }

  #oldestFirst(isWanted: (pending: Pending) => boolean): Pending[] {
    const wanted = this.#pending.values().filter(isWanted);
    return wanted.sort((a, b) => a.tid - b.tid);
  }

  #abandon(pending: Pending, error: Error): void {
    this.take(pending.tid);
    if (pending.message) this.#session.queue.withdraw(pending.message);
    pending.reject(error);
  }

  #timeoutError({ message, timeout }: Pending): Error {
    const { state, peer, lastError: cause } = this.#session;
    const what = message ? `reply to message type ${hex(message.type)}` : 'answer to a ping';
    const why = state === 'open' ? '' : `; the session is ${state}${cause ? ` (${cause.message})` : ''}`;
    const hint =
      (cause as VerblineError)?.hint ?? 'The peer may still act on it. Look at its load, or raise `timeout`.';
    return timeoutError(`No ${what} came from ${peer.label} within ${timeout} ms${why}`, hint, cause);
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
      this.#abandon(pending, this.#timeoutError(pending));
    }
    if (this.#pending.size > 0) this.#sweepWithin(Math.min(LONGEST_SWEEP, soonest));
    else this.#pending.trim();
  }
}
