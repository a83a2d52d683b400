import { VerblineError, type Warning } from '@verbline/core';
import { checkInteger, escapeText, invalidArgument } from '@verbline/core/internal';
import type { Handler, Message, Messenger, Session, StreamHandler } from '../api.js';
import { MAX_USER_TYPE } from '../dialect.js';
import { asError, hex, rethrowLater } from '../errors.js';
import type { EventQueue } from '../event-queue.js';

/** What a handler's reply is expected to weigh until it has given one. */
const UNKNOWN_REPLY_SIZE = 16 * 1024 * 1024;

export interface Route<Callback> {
  readonly handler: Callback;
  /** Bytes that its next reply is expected to have. */
  replySize: number;
  /** Milliseconds that its last large reply took. */
  replyTime: number;
  hasReplied: boolean;
}

/** The handlers of one kind, by message type. */
class Routes<Callback> {
  readonly #routes = new Map<number, Route<Callback>>();
  readonly #method: string;

  constructor(method: string) {
    this.#method = method;
  }

  get(type: number): Route<Callback> | undefined {
    return this.#routes.get(type);
  }

  add(type: number, handler: Callback): () => void {
    checkInteger('type', type, 0, MAX_USER_TYPE);
    if (typeof handler !== 'function') throw invalidArgument('handler', 'a function', handler);
    if (this.#routes.has(type)) {
      throw new VerblineError('ERR_VERBLINE_HANDLER_EXISTS', `Message type ${hex(type)} has a handler already`, {
        hint: `Call the function that the first \`${this.#method}\` gave, which removes that handler.`,
      });
    }
    const route = { handler, replySize: UNKNOWN_REPLY_SIZE, replyTime: 0, hasReplied: false };
    this.#routes.set(type, route);
    return () => {
      if (this.#routes.get(type) === route) this.#routes.delete(type);
    };
  }
}

/** A messenger's handlers, and what becomes of a message that has none. */
export class Dispatcher {
  readonly messages = new Routes<Handler>('handle');
  readonly streams = new Routes<StreamHandler>('handleStream');
  readonly events: EventQueue;
  readonly #messenger: Messenger;
  readonly #warn: (warning: Warning) => void;
  #unfinished = 0;
  #onIdle: (() => void) | undefined;

  constructor(messenger: Messenger, events: EventQueue, warn: (warning: Warning) => void) {
    this.#messenger = messenger;
    this.events = events;
    this.#warn = warn;
  }

  /** Counts a handler that runs or waits to start, until `finished`. */
  begun(): void {
    this.#unfinished++;
  }

  finished(): void {
    if (--this.#unfinished === 0) this.#onIdle?.();
  }

  whenIdle(callback: () => void): void {
    if (this.#unfinished === 0) callback();
    else this.#onIdle = callback;
  }

  /** For a plain message whose type has no handler. */
  emit({ type, priority, version, compatVersion, tid, seq, front, middle, data }: Message, session: Session): void {
    const message = { type, priority, version, compatVersion, tid, seq, front, middle, data };
    try {
      if (this.#messenger.emit('message', message, session)) return;
    } catch (error) {
      rethrowLater(error);
      return;
    }
    const { message: text, hint } = this.noHandler('message', type);
    this.#warn({ code: 'VERBLINE_UNHANDLED_MESSAGE', message: text, hint });
  }

  noHandler(what: 'message' | 'stream', type: number): VerblineError {
    const call =
      what === 'stream'
        ? '`handleStream` for that type'
        : '`handle` for that type, or for a plain `send` listen for `message`,';
    const message = `${this.#messenger.name} has no handler for ${what} type ${hex(type)}`;
    return new VerblineError('ERR_VERBLINE_NO_HANDLER', message, { hint: `Call ${call} before \`bind\`.` });
  }

  /** For a handler's error that no requester will see. */
  warnOfFailure(type: number, error: unknown): void {
    const message = `The handler of message type ${hex(type)} failed: ${escapeText(asError(error).message)}`;
    const hint = 'Its sender used `send`, and so learns nothing of this. Catch the error, or use `request`.';
    this.#warn({ code: 'VERBLINE_HANDLER_FAILED', message, hint });
  }
}
