import { VerblineError } from '@verbline/core';
import { checkInteger, escapeText, invalidArgument } from '@verbline/core/internal';
import type { Handler, Message, Payload } from './api.js';
import { asError, hex, rethrowLater, tooLargeError } from './errors.js';
import { encodeFailure } from './failure.js';
import type { Host } from './host.js';
import type { SessionCore } from './session/core.js';
import { FAILURE_TYPE, MAX_USER_TYPE, Outgoing, REPLY_TYPE } from './session/outgoing.js';

const NO_PAYLOAD: Payload = {};

function checkReply(result: unknown): Payload {
  if (result === undefined || result === null) return NO_PAYLOAD;
  if (typeof result === 'object') {
    if ('data' in result || 'front' in result || 'middle' in result) return result as Payload;
    // An ArrayBuffer or a Map has no keys either, and must not pass for an empty reply.
    if (Object.prototype.toString.call(result) === '[object Object]' && Object.keys(result).length === 0) {
      return NO_PAYLOAD;
    }
  }
  throw invalidArgument("A handler's result", 'an object with front, middle or data', result);
}

/** Takes each message to its handler or to the `message` event, and a handler's result back to the requester. */
export class Dispatcher {
  readonly #handlers = new Map<number, Handler>();
  readonly #host: Pick<Host, 'messenger' | 'throttle' | 'warn'>;
  #running = 0;
  #onIdle: (() => void) | undefined;

  constructor(host: Pick<Host, 'messenger' | 'throttle' | 'warn'>) {
    this.#host = host;
  }

  handle(type: number, handler: Handler): () => void {
    checkInteger('type', type, 0, MAX_USER_TYPE);
    if (typeof handler !== 'function') throw invalidArgument('handler', 'a function', handler);
    if (this.#handlers.has(type)) {
      throw new VerblineError('ERR_VERBLINE_HANDLER_EXISTS', `Message type ${hex(type)} has a handler already`, {
        hint: 'Call the function that the first `handle` gave, which removes that handler.',
      });
    }
    this.#handlers.set(type, handler);
    return () => {
      if (this.#handlers.get(type) === handler) this.#handlers.delete(type);
    };
  }

  /** Calls back once no handler is running. */
  whenIdle(callback: () => void): void {
    if (this.#running === 0) callback();
    else this.#onIdle = callback;
  }

  /** `epoch` names the run of the peer that asked, since a reply must not reach a later one. It is 0 for a `send`. */
  dispatch(session: SessionCore, message: Message, cost: number, epoch: number): void {
    const handler = this.#handlers.get(message.type);
    if (handler === undefined) {
      this.#emit(session, message, epoch);
      return;
    }
    let result: ReturnType<Handler>;
    try {
      result = handler(message, session.face);
    } catch (error) {
      this.#failed(session, message, epoch, error);
      return;
    }
    if (typeof (result as Promise<unknown> | undefined)?.then !== 'function') {
      this.#succeeded(session, message, epoch, result);
      return;
    }
    this.#running++;
    this.#host.throttle.hold(cost);
    Promise.resolve(result).then(
      (payload) => {
        this.#succeeded(session, message, epoch, payload);
        this.#finished(cost);
      },
      (error) => {
        this.#failed(session, message, epoch, error);
        this.#finished(cost);
      },
    );
  }

  #finished(cost: number): void {
    this.#host.throttle.release(cost);
    if (--this.#running === 0) this.#onIdle?.();
  }

  #emit(session: SessionCore, message: Message, epoch: number): void {
    const { messenger, warn } = this.#host;
    try {
      if (epoch === 0 && messenger.emit('message', message, session.face)) return;
    } catch (error) {
      rethrowLater(error);
      return;
    }
    const text = `${messenger.name} has no handler for message type ${hex(message.type)}`;
    const hint = 'Call `handle` for that type, or for a plain `send` listen for `message`, before `bind`.';
    if (epoch === 0) warn({ code: 'VERBLINE_UNHANDLED_MESSAGE', message: text, hint });
    else this.#failed(session, message, epoch, new VerblineError('ERR_VERBLINE_NO_HANDLER', text, { hint }));
  }

  #succeeded(session: SessionCore, request: Message, epoch: number, result: unknown): void {
    if (epoch === 0) return;
    let reply: Outgoing;
    try {
      reply = new Outgoing(REPLY_TYPE, request.priority, checkReply(result));
      if (reply.size > session.maxMessageSize) throw tooLargeError(reply.size, session.maxMessageSize, 'the session');
    } catch (error) {
      this.#failed(session, request, epoch, error);
      return;
    }
    reply.tid = request.tid;
    session.reply(reply, epoch);
  }

  #failed(session: SessionCore, request: Message, epoch: number, error: unknown): void {
    if (epoch === 0) {
      const message = `The handler of message type ${hex(request.type)} failed: ${escapeText(asError(error).message)}`;
      const hint = 'Its sender used `send`, and so hears nothing of this. Catch the error, or use `request`.';
      this.#host.warn({ code: 'VERBLINE_HANDLER_FAILED', message, hint });
      return;
    }
    const failure = new Outgoing(FAILURE_TYPE, request.priority, encodeFailure(error));
    failure.tid = request.tid;
    session.reply(failure, epoch);
  }
}
