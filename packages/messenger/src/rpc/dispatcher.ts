import { VerblineError, type Warning } from '@verbline/core';
import { checkInteger, escapeText, invalidArgument } from '@verbline/core/internal';
import type { Handler, Message, Messenger, Payload, Session } from '../api.js';
import { encodeFailure, FAILURE_TYPE, MAX_USER_TYPE, REPLY_TYPE } from '../dialect.js';
import { asError, hex, rethrowLater, tooLargeError } from '../errors.js';
import type { EventQueue } from '../event-queue.js';
import type { SessionMachine } from '../session/machine.js';
import { Outgoing } from '../session/outgoing.js';
import type { Throttle } from './throttle.js';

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
  readonly throttle: Throttle;
  readonly #handlers = new Map<number, Handler>();
  readonly #messenger: Messenger;
  readonly #events: EventQueue;
  readonly #warn: (warning: Warning) => void;
  #running = 0;
  #onIdle: (() => void) | undefined;

  constructor(messenger: Messenger, events: EventQueue, throttle: Throttle, warn: (warning: Warning) => void) {
    this.#messenger = messenger;
    this.#events = events;
    this.throttle = throttle;
    this.#warn = warn;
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
  dispatch(machine: SessionMachine, session: Session, message: Message, cost: number, epoch: number): void {
    this.#events.flush();
    try {
      const handler = this.#handlers.get(message.type);
      const result = handler ? handler(message, session) : this.#emit(session, message, epoch);
      if (typeof (result as Promise<unknown>)?.then === 'function')
        void this.#await(machine, message, cost, epoch, result);
      else this.#reply(machine, message, epoch, result);
    } catch (error) {
      this.#failed(machine, message, epoch, error);
    }
  }

  async #await(machine: SessionMachine, request: Message, cost: number, epoch: number, result: unknown): Promise<void> {
    this.#running++;
    this.throttle.hold(cost);
    try {
      this.#reply(machine, request, epoch, await result);
    } catch (error) {
      this.#failed(machine, request, epoch, error);
    }
    this.throttle.release(cost);
    if (--this.#running === 0) this.#onIdle?.();
  }

  #emit(session: Session, message: Message, epoch: number): void {
    try {
      if (epoch === 0 && this.#messenger.emit('message', message, session)) return;
    } catch (error) {
      rethrowLater(error);
      return;
    }
    const text = `${this.#messenger.name} has no handler for message type ${hex(message.type)}`;
    const hint = 'Call `handle` for that type, or for a plain `send` listen for `message`, before `bind`.';
    if (epoch !== 0) throw new VerblineError('ERR_VERBLINE_NO_HANDLER', text, { hint });
    this.#warn({ code: 'VERBLINE_UNHANDLED_MESSAGE', message: text, hint });
  }

  #reply(machine: SessionMachine, request: Message, epoch: number, result: unknown, type = REPLY_TYPE): void {
    if (epoch !== machine.epoch || machine.state === 'closed') return;
    const reply = new Outgoing(type, request.priority, checkReply(result));
    if (type === REPLY_TYPE && reply.size > machine.maxMessageSize)
      throw tooLargeError(reply.size, machine.maxMessageSize);
    reply.tid = request.tid;
    machine.queue.add(reply);
    machine.wake();
  }

  #failed(machine: SessionMachine, request: Message, epoch: number, error: unknown): void {
    if (epoch !== 0) {
      this.#reply(machine, request, epoch, encodeFailure(error), FAILURE_TYPE);
      return;
    }
    const message = `The handler of message type ${hex(request.type)} failed: ${escapeText(asError(error).message)}`;
    const hint = 'Its sender used `send`, and so learns nothing of this. Catch the error, or use `request`.';
    this.#warn({ code: 'VERBLINE_HANDLER_FAILED', message, hint });
  }
}
