import { checkInteger, invalidArgument } from '@verbline/core/util/arguments';
import { VerblineError } from '@verbline/core/util/errors';
import { Queue } from '@verbline/core/util/queue';
import { escapeText } from '@verbline/core/util/text';
import type { Handler, Message, Session, StreamHandler } from '../api.js';
import { type Context, captureContext } from '../context.js';
import { MAX_USER_TYPE } from '../dialect.js';
import { asError, guarded, hex } from '../errors.js';
import type { Events } from '../events.js';
import { Budget } from './budget.js';
import { Throttle, type ThrottleLimits } from './throttle.js';

/** What a handler's reply is expected to weigh until it has given one. */
const UNKNOWN_REPLY_SIZE = 16 * 1024 * 1024;

const settled = Promise.resolve();

export interface Registration<Callback> {
  readonly handler: Callback;
  /** That of the call which registered it. */
  readonly context: Context;
  readonly borrow: boolean;
  /** Bytes that its next reply is expected to have. */
  replySize: number;
  /** Milliseconds that its last large reply took. */
  replyTime: number;
  hasReplied: boolean;
}

/** The handlers of one kind, by message type. */
class Handlers<Callback> extends Map<number, Registration<Callback>> {
  add(type: number, handler: Callback, borrow = false): () => void {
    checkInteger('type', type, 0, MAX_USER_TYPE);
    if (typeof handler !== 'function') throw invalidArgument('handler', 'a function', handler);
    if (typeof borrow !== 'boolean') throw invalidArgument('borrow', 'true or false', borrow);
    if (this.has(type)) {
      throw new VerblineError('ERR_VERBLINE_HANDLER_EXISTS', `Message type ${hex(type)} has a handler already`, {
        hint: 'Call the function that its `handle` or `handleStream` gave, which removes that handler.',
      });
    }
    const context = captureContext();
    const registration = { handler, context, borrow, replySize: UNKNOWN_REPLY_SIZE, replyTime: 0, hasReplied: false };
    this.set(type, registration);
    return () => void (this.get(type) === registration && this.delete(type));
  }
}

/** A messenger's handlers, the memory that they share, and what becomes of a message that has none. */
export class Dispatcher {
  readonly messages = new Handlers<Handler>();
  readonly streams = new Handlers<StreamHandler>();
  readonly events: Events;
  readonly throttle: Throttle;
  readonly budget: Budget;
  /** Calls so far, and those of them whose handler runs or waits to start. */
  received = 0;
  unfinished = 0;
  /** Rises as the calls finish that had come before `whenIdle`. */
  progress = 0;
  #idle: { received: number; resolve(): void } | undefined;
  #isAwaitingReply = false;
  readonly #waiting = new Queue<() => void>();

  constructor(events: Events, limits: ThrottleLimits, countWaits: () => number) {
    this.events = events;
    this.throttle = new Throttle(limits, countWaits);
    this.budget = new Budget(limits.throttleBytes);
  }

  finished(order: number): void {
    if (this.#idle && order <= this.#idle.received) this.progress++;
    if (--this.unfinished === 0) this.#idle?.resolve();
  }

  whenIdle(): Promise<void> {
    return new Promise((resolve) => {
      this.#idle = { received: this.received, resolve };
      if (this.unfinished === 0) resolve();
    });
  }

  /**
   * An async handler may have returned its reply already, which can be taken only in a microtask. No other handler starts
   * before then, since it could refill the same buffer.
   */
  awaitReply(): void {
    this.#isAwaitingReply = true;
    void settled.then(this.#startWaiting);
  }

  /** If not, `retry` is called once one may. */
  mayStartHandler(retry: () => void): boolean {
    if (this.#isAwaitingReply) this.#waiting.push(retry);
    return !this.#isAwaitingReply;
  }

  readonly #startWaiting = (): void => {
    this.#isAwaitingReply = false;
    while (!this.#isAwaitingReply && this.#waiting.length > 0) this.#waiting.shift()();
  };

  /** For a plain message whose type has no handler. */
  emit({ type, priority, version, compatVersion, tid, seq, front, middle, data }: Message, session: Session): void {
    const plain = { type, priority, version, compatVersion, tid, seq, front, middle, data };
    if (guarded(this.events.context, () => this.events.messenger.emit('message', plain, session)) !== false) return;
    const { message, hint } = this.noHandler('message', type);
    this.events.warn('VERBLINE_UNHANDLED_MESSAGE', message, hint);
  }

  noHandler(what: 'message' | 'stream', type: number): VerblineError {
    const call = what === 'stream' ? '`handleStream`' : '`handle`, or for a plain `send` listen for `message`,';
    const message = `${this.events.messenger.name} has no handler for ${what} type ${hex(type)}`;
    return new VerblineError('ERR_VERBLINE_NO_HANDLER', message, { hint: `Call ${call} before \`bind\`.` });
  }

  /** For a handler's error that no requester will see. */
  warnOfFailure(type: number, error: unknown): void {
    const message = `The handler of message type ${hex(type)} failed: ${escapeText(asError(error).message)}`;
    const hint = 'Its sender used `send`, and so learns nothing of this. Catch the error, or use `request`.';
    this.events.warn('VERBLINE_HANDLER_FAILED', message, hint);
  }

  readonly warnOfStream = (error: Error): void => {
    const message = `A stream of ${this.events.messenger.name} failed, and has no \`error\` listener: ${error.message}`;
    this.events.warn('VERBLINE_STREAM_FAILED', message, 'Listen for `error`, or use `pipeline`.');
  };
}
