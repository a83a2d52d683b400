import { clearInterval, setInterval } from '@verbline/core/internal';
import { ReceiveBudget } from './receive-budget.js';

/** Milliseconds without any handler finishing, after which the throttle asks whether it is the cause. */
const STALL = 50;
/** The part of the limit that is kept for sessions with no running handler, so that one peer cannot shut others out. */
const RESERVE = 1 / 32;

/** A connection that has stopped reading. */
export interface Throttled {
  /** Tries its message again. */
  retry(): void;
  /** Something that this end waits for may be behind that message. */
  readonly expectsAnswer: boolean;
  /** Handlers of this session are running. */
  readonly hasHandlers: boolean;
}

export interface ThrottleOptions {
  limit: number;
  overdraft: number;
  /** How many requests, flushes and blocked sends wait for peers. */
  countWaits(): number;
}

/**
 * Bounds the bytes of messages that handlers hold. Connections get their turn in order, and a message larger than
 * the limit goes alone.
 *
 * A handler may be waiting for a reply that lies unread behind a message with no room, or for a peer whose handlers
 * wait for us. So while nothing finishes and that could be why, the limit doubles, as far as the overdraft allows.
 */
export class Throttle {
  /** For messages that have yet to arrive whole, so that a slow sender holds none of the handlers' room. */
  readonly arriving: ReceiveBudget;
  /** Bytes by which replies, queued or expected, pass their sessions' queues. All sessions share the overdraft. */
  replyOverdraft = 0;
  held = 0;
  stalls = 0;
  readonly #options: ThrottleOptions;
  readonly #limit: number;
  readonly #reserve: number;
  #holders = 0;
  #extra = 0;
  readonly #waiting = new Set<Throttled>();
  #isWakeDue = false;
  #hasProgressed = false;
  /** The first in the queue is stuck, so others that fit may pass it. */
  #isOvertaking = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: ThrottleOptions) {
    this.#options = options;
    this.arriving = new ReceiveBudget(options.limit);
    this.#limit = options.limit || Number.POSITIVE_INFINITY;
    this.#reserve = options.limit * RESERVE;
  }

  /** Whether a whole message may go to its handler now. If not, `reader` is retried later. */
  admits(cost: number, reader: Throttled): boolean {
    const isTurn = this.#waiting.size === 0 || this.#isOvertaking || this.#isFirst(reader);
    if (isTurn && this.#hasRoom(cost, reader)) {
      if (this.#waiting.size > 0) this.#waiting.delete(reader);
      return true;
    }
    if (!this.#waiting.has(reader)) this.stalls++;
    this.#waiting.add(reader);
    this.#timer ??= setInterval(() => this.#checkStall(), STALL).unref();
    return false;
  }

  forget(reader: Throttled): void {
    if (this.#waiting.size > 0 && this.#waiting.delete(reader)) this.#progress();
  }

  hold(cost: number): void {
    this.held += cost;
    this.#holders++;
  }

  release(cost: number): void {
    this.held -= cost;
    this.#holders--;
    if (this.held * 2 <= this.#limit) this.#extra = 0;
    this.#progress();
  }

  #hasRoom(cost: number, reader: Throttled): boolean {
    const limit = this.#limit + this.#extra - (reader.hasHandlers ? this.#reserve : 0);
    // A few long polls or streams must not keep out for ever a message that has to go alone.
    return this.held === 0 || this.held + cost <= limit || (this.#isOvertaking && this.held <= this.#reserve);
  }

  #isFirst(reader: Throttled): boolean {
    return this.#waiting.values().next().value === reader;
  }

  #progress(): void {
    if (this.#waiting.size === 0) return;
    this.#hasProgressed = true;
    if (this.#isWakeDue) return;
    this.#isWakeDue = true;
    queueMicrotask(() => this.#wake());
  }

  #wake(): void {
    this.#isWakeDue = false;
    for (const reader of this.#waiting) {
      reader.retry();
      if (!this.#isOvertaking && this.#isFirst(reader)) return;
    }
  }

  #checkStall(): void {
    const isStalled = !this.#hasProgressed && this.#waiting.size > 0;
    this.#hasProgressed = false;
    this.#isOvertaking = isStalled;
    if (this.#waiting.size === 0) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    if (!isStalled) return;
    if (this.#mayBeDeadlock()) this.#extra = Math.min(this.#options.overdraft, this.#extra * 2 + this.#limit);
    this.#wake();
  }

  #mayBeDeadlock(): boolean {
    if (this.#holders === 0) return false;
    return [...this.#waiting].some((reader) => reader.expectsAnswer) || this.#options.countWaits() >= this.#holders;
  }
}
