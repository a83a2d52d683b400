import { setTimeout } from '@verbline/core/util/timers';
import type { Setup } from '../options.js';

/** Milliseconds without any handler finishing, after which the throttle asks whether it is the cause. */
const STALL = 50;
/** The part of the limit that is kept for sessions with no running handler, so that one peer cannot shut others out. */
const RESERVE = 1 / 32;

export type ThrottleLimits = Pick<Setup, 'throttleBytes' | 'overdraftBytes'>;

/** A session whose next message waits for room. */
export interface Throttled {
  retry(): void;
  readonly hasHandlers: boolean;
  /** With how many of our callers wait for its peer. */
  readonly session: { waits: number };
}

/**
 * Bounds the bytes of messages that handlers hold. Sessions get their turn in order, and a message larger than the limit
 * goes alone.
 *
 * Handlers may be waiting for a peer whose handlers wait for us. So while none finishes and that could be why, the limit
 * doubles, as far as the overdraft allows.
 */
export class Throttle {
  readonly limit: number;
  readonly overdraft: number;
  /** Bytes by which replies, queued or expected, pass their sessions' queues. All sessions share the overdraft. */
  replyOverdraft = 0;
  held = 0;
  stalls = 0;
  readonly #countWaits: () => number;
  #holders = 0;
  #extra = 0;
  readonly #waiting = new Set<Throttled>();
  #isWakeDue = false;
  #hasProgressed = false;
  /** The first in the queue is stuck, so others that fit may pass it. */
  #isOvertaking = false;
  #timer: NodeJS.Timeout | undefined;

  /** `countWaits` says how many requests, flushes and blocked sends wait for any peer. */
  constructor({ throttleBytes, overdraftBytes }: ThrottleLimits, countWaits: () => number) {
    this.limit = throttleBytes;
    this.overdraft = overdraftBytes;
    this.#countWaits = countWaits;
  }

  /** Whether a whole message may go to its handler now. If not, `session` is retried later. */
  admits(cost: number, session: Throttled): boolean {
    const isTurn = this.#waiting.size === 0 || this.#isOvertaking || this.#waiting.values().next().value === session;
    if (isTurn && this.#hasRoom(cost, session)) {
      this.forget(session);
      return true;
    }
    if (!this.#waiting.has(session)) this.stalls++;
    this.#waiting.add(session);
    this.#timer ??= setTimeout(() => this.#checkStall(), STALL).unref();
    return false;
  }

  forget(session: Throttled): void {
    if (this.#waiting.size > 0 && this.#waiting.delete(session)) this.#wakeSoon();
  }

  hold(cost: number): void {
    this.held += cost;
    this.#holders++;
  }

  release(cost: number): void {
    this.held -= cost;
    this.#holders--;
    if (this.held * 2 <= this.limit) this.#extra = 0;
    this.#hasProgressed = true;
    this.#wakeSoon();
  }

  #hasRoom(cost: number, session: Throttled): boolean {
    const limit = this.limit * (session.hasHandlers ? 1 - RESERVE : 1) + this.#extra;
    // A few long polls or streams must not keep out for ever a message that has to go alone.
    return this.held === 0 || this.held + cost <= limit || (this.#isOvertaking && this.held <= this.limit * RESERVE);
  }

  #wakeSoon(): void {
    if (this.#isWakeDue || this.#waiting.size === 0) return;
    this.#isWakeDue = true;
    queueMicrotask(() => this.#wake());
  }

  #wake(): void {
    this.#isWakeDue = false;
    for (const session of this.#waiting) {
      session.retry();
      if (!this.#isOvertaking && this.#waiting.values().next().value === session) return;
    }
  }

  #checkStall(): void {
    const isStalled = !this.#hasProgressed && this.#waiting.size > 0;
    this.#hasProgressed = false;
    this.#isOvertaking = isStalled;
    this.#timer = this.#waiting.size > 0 ? this.#timer?.refresh() : undefined;
    if (!isStalled) return;
    const isNeeded = [...this.#waiting].some(({ session }) => session.waits > 0);
    if (this.#holders > 0 && (isNeeded || this.#countWaits() >= this.#holders))
      this.#extra = Math.min(this.overdraft, this.#extra * 2 + this.limit);
    this.#wake();
  }
}
