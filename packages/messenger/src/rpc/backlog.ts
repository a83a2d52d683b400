import { VerblineError } from '@verbline/core/util/errors';
import { setTimeout } from '@verbline/core/util/timers';
import TinyQueue from 'tinyqueue';
import type { SessionMachine } from '../session/machine.js';
import { byRank } from '../session/outgoing.js';
import type { ReceiveWindow } from './budget.js';
import type { Call, Calls } from './calls.js';
import type { Dispatcher } from './dispatcher.js';
import type { Throttled } from './throttle.js';

/**
 * Running handlers may be waiting for those that they hold back. So they stop counting after twice their usual time,
 * within these bounds in milliseconds.
 */
const SLOW_HANDLER = { least: 100, most: 3000 };
/** Milliseconds without any write, after which a peer is taken not to be reading. */
const NOT_READING = 2000;

/**
 * One session's calls that cannot start yet, because handlers hold too much or because their replies would have to
 * wait. They fill the session's window, which stops the peer, so that small requests cannot pile up large replies.
 */
export class Backlog implements Throttled {
  readonly session: Pick<SessionMachine, 'outbox' | 'waits'>;
  readonly #calls: Calls;
  readonly #dispatcher: Dispatcher;
  readonly #window: ReceiveWindow;
  /** The most that queued and expected replies may come to. */
  readonly #replyLimit: number;
  readonly #waiting = new TinyQueue<Call>([], byRank);
  #hasReservations = false;
  #timer: NodeJS.Timeout | undefined;
  #isStarting = false;
  /** Milliseconds since running handlers last stopped counting. */
  #counted = 0;
  /** Our part of the throttle's `replyOverdraft`. */
  #overdraft = 0;
  #lastSeq = 0;
  #unread = 0;

  constructor(session: Backlog['session'], calls: Calls, dispatcher: Dispatcher, window: ReceiveWindow) {
    this.session = session;
    this.#calls = calls;
    this.#dispatcher = dispatcher;
    this.#window = window;
    this.#replyLimit = session.outbox.limit + dispatcher.throttle.overdraft;
    calls.onFinished = this.retry;
  }

  get hasHandlers(): boolean {
    return this.#calls.running > 0;
  }

  add(call: Call): void {
    if (this.#waiting.length === 0 && this.#mayStart(call)) {
      this.#start(call);
      this.#countOverdraft();
      return;
    }
    this.#waiting.push(call);
    this.#calls.track(call);
    this.#window.hold(call.cost);
    this.#hasReservations ||= call.reserved > 0;
    this.#timer ??= setTimeout(() => this.#discountSlowHandlers(SLOW_HANDLER.least), SLOW_HANDLER.least).unref();
    this.retry();
  }

  /** Starts what may start now. */
  readonly retry = (): void => {
    if (this.#waiting.length > 0 && !this.#isStarting) this.#drain();
    this.#countOverdraft();
  };

  /** The last resort, against a peer that has left more unread than pacing could foresee. */
  tick(elapsed: number): void {
    const { outbox } = this.session;
    if (this.#waiting.length === 0) this.#discountSlowHandlers(elapsed);
    this.#unread = outbox.lastSeq === this.#lastSeq && outbox.replyBytes > 0 ? this.#unread + elapsed : 0;
    this.#lastSeq = outbox.lastSeq;
    if (this.#unread < NOT_READING || outbox.replyBytes <= this.#replyLimit) return;
    const error = new VerblineError('ERR_VERBLINE_BACKLOG', 'The requester has left too many replies unread', {
      hint: 'Keep fewer requests in flight, or raise ms_dispatch_overdraft_bytes on the end that replies.',
    });
    this.#unread = 0;
    this.#calls.shedReplies(this.#replyLimit, error);
    this.#countOverdraft();
  }

  #drain(): void {
    const waiting = this.#waiting;
    this.#isStarting = true;
    for (let call = waiting.peek(); call && this.#mayStart(call); call = waiting.peek()) {
      waiting.pop();
      this.#window.hold(-call.cost);
      this.#start(call);
    }
    this.#isStarting = false;
    if (waiting.length === 0) this.#dispatcher.throttle.forget(this);
    this.#window.refill();
  }

  #start(call: Call): void {
    if (call.reserved > 0) this.#dispatcher.budget.release(call);
    this.#calls.start(call);
  }

  #mayStart(call: Call): boolean {
    const dispatcher = this.#dispatcher;
    if (call.isCancelled) return true;
    if (call.mode === 'send' || this.#hasRoomForReply(call)) {
      return dispatcher.mayStartHandler(this.retry) && dispatcher.throttle.admits(call.cost, this);
    }
    // A peer that does not read must keep no other waiting.
    dispatcher.throttle.forget(this);
    if (this.#hasReservations) for (const waiting of this.#waiting.data) dispatcher.budget.release(waiting);
    this.#hasReservations = false;
    return false;
  }

  #hasRoomForReply(call: Call): boolean {
    const { replyBytes, replies, limit } = this.session.outbox;
    const owed = replyBytes + this.#calls.expected.bytes;
    if (owed === 0) return true;
    // A request that outranks every queued reply is not kept waiting by them.
    if (replyBytes > 0 && call.priority > (replies.first()?.priority ?? 0)) return owed <= 2 * this.#replyLimit;
    const { throttle, messages } = this.#dispatcher;
    const others = Math.min(throttle.replyOverdraft - this.#overdraft, throttle.overdraft);
    const own = call.mode === 'request' ? (messages.get(call.request.type)?.replySize ?? 0) : 0;
    return replyBytes <= limit && owed + own <= this.#replyLimit - others;
  }

  #countOverdraft(): void {
    const { isClosed, replyBytes, limit } = this.session.outbox;
    const overdraft = isClosed ? 0 : Math.max(0, replyBytes + this.#calls.expected.bytes - limit);
    this.#dispatcher.throttle.replyOverdraft += overdraft - this.#overdraft;
    this.#overdraft = overdraft;
  }

  #discountSlowHandlers(elapsed: number): void {
    const { bytes, time } = this.#calls.expected;
    this.#timer = this.#waiting.length > 0 ? this.#timer?.refresh() : undefined;
    this.#counted = bytes > 0 ? this.#counted + elapsed : 0;
    if (this.#counted <= Math.min(2 * time, SLOW_HANDLER.most)) return;
    this.#counted = 0;
    this.#calls.expected = { bytes: 0, time: 0 };
    const next = this.session.outbox.replyBytes === 0 ? this.#waiting.peek() : undefined;
    const registration = next?.mode === 'request' && this.#dispatcher.messages.get(next.request.type);
    if (registration) registration.replySize >>>= 1;
    this.retry();
  }
}
