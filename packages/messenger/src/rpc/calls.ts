import { invalidArgument } from '@verbline/core/util/arguments';
import type { Handler, Payload, Session } from '../api.js';
import { CHUNK_SIZE, encodeFailure, FAILURE_TYPE, REPLY_TYPE } from '../dialect.js';
import { tooLargeError } from '../errors.js';
import type { Outbox } from '../session/outbox.js';
import { type FrameObserver, Outgoing } from '../session/outgoing.js';
import type { Block } from '../wire/memory.js';
import type { Dispatcher, Registration } from './dispatcher.js';
import { Request } from './request.js';
import type { Streams } from './streams.js';

/** Handlers are timed only if their replies have this many bytes, since smaller ones are not worth pacing by time. */
const TIMED_FROM = 16 * 1024;
const NO_PAYLOAD: Payload = {};

/** A message from its arrival until its handler has finished. */
export interface Call {
  readonly request: Request;
  readonly mode: 'send' | 'request' | 'stream';
  readonly priority: number;
  /** Its place among all that the messenger has received. */
  readonly order: number;
  readonly cost: number;
  /** What a stream's opener has granted. */
  readonly credit: number;
  /** The memory that its segments are borrowed from. */
  readonly block: Block | undefined;
  /** Its part of the budget's reservations. */
  reserved: number;
  /** Nobody waits for its reply any more. */
  isCancelled: boolean;
  /** Its key among the unfinished calls, or 0 until it has one. */
  key: number;
}

function checkReply(result: unknown): Payload {
  if (result === undefined || result === null) return NO_PAYLOAD;
  if (typeof result === 'object') {
    if ('data' in result || 'front' in result || 'middle' in result) return result as Payload;
    // An ArrayBuffer or a Map has no keys either, and must not pass for an empty reply.
    const isPlain = Object.prototype.toString.call(result) === '[object Object]';
    if (isPlain && Object.keys(result).every((key) => key === 'copy')) return NO_PAYLOAD;
  }
  throw invalidArgument("A handler's result", 'an object with front, middle or data', result);
}

/** Runs the handlers of one session's messages, queues their replies, and tells them when their caller has gone. */
export class Calls implements FrameObserver {
  /** The size that the replies of running handlers are expected to have, and the milliseconds that the slowest takes. */
  expected = { bytes: 0, time: 0 };
  /** Handlers of messages that have returned a promise, and have yet to settle it. */
  running = 0;
  /** Called when a handler that did not finish at once has finished. */
  onFinished = (): void => {};
  readonly #outbox: Outbox;
  readonly #session: Session;
  readonly #dispatcher: Dispatcher;
  readonly #streams: Streams;
  /** Requests by their tids, and other calls by negative numbers. */
  readonly #unfinished = new Map<number, Call>();
  /** Queued replies that are worth withdrawing, by tid. */
  readonly #largeReplies = new Map<number, Outgoing>();

  constructor(outbox: Outbox, session: Session, dispatcher: Dispatcher, streams: Streams) {
    this.#outbox = outbox;
    this.#session = session;
    this.#dispatcher = dispatcher;
    this.#streams = streams;
  }

  /** Makes a call cancellable while it waits or runs. */
  track(call: Call): void {
    if (call.key !== 0) return;
    const { tid } = call.request;
    call.key = call.mode !== 'send' && tid > 0 && !this.#unfinished.has(tid) ? tid : -call.order;
    this.#unfinished.set(call.key, call);
    this.#dispatcher.unfinished++;
  }

  start(call: Call): void {
    const { request, mode } = call;
    const dispatcher = this.#dispatcher;
    dispatcher.events.flush();
    const registration = dispatcher.messages.get(request.type);
    try {
      if (call.isCancelled) return void this.#finish(call, registration);
      if (mode === 'stream') {
        this.#startStream(call);
      } else if (registration) {
        const result = registration.context(registration.handler, request, this.#session);
        if (typeof (result as Promise<unknown>)?.then === 'function') {
          void this.#await(call, registration, result);
          if (mode === 'request') dispatcher.awaitReply();
          return;
        }
        this.#succeed(call, registration, result);
      } else if (mode === 'request') {
        throw dispatcher.noHandler('message', request.type);
      } else {
        dispatcher.emit(request, this.#session);
      }
    } catch (error) {
      this.#fail(call, error);
    }
    this.#finish(call, registration);
  }

  cancel(tid: number, reason: Error): void {
    const call = this.#unfinished.get(tid);
    // A plain message has been acknowledged, and so is still handled.
    if (call) call.isCancelled ||= call.mode !== 'send';
    if (call) Request.abort(call.request, reason);
    const reply = this.#largeReplies.get(tid);
    if (reply) this.#outbox.withdraw(reply);
    this.#largeReplies.delete(tid);
  }

  cancelAll(reason: Error): void {
    for (const key of [...this.#unfinished.keys(), ...this.#largeReplies.keys()]) this.cancel(key, reason);
  }

  /** Replaces unwritten replies by that error, from the last back, until those left are within `limit` bytes. */
  shedReplies(limit: number, error: Error): void {
    const outbox = this.#outbox;
    for (const reply of outbox.replies.sweep().toReversed()) {
      if (outbox.replyBytes <= limit) return;
      if (reply.type !== REPLY_TYPE || reply.seq > 0 || reply.size < 4096) continue;
      outbox.withdraw(reply);
      this.#largeReplies.delete(reply.tid);
      this.#queue(reply.tid, Outgoing.of('reply', FAILURE_TYPE, reply.priority, encodeFailure(error)));
    }
  }

  written({ tid }: Outgoing): void {
    this.#largeReplies.delete(tid);
  }

  #finish({ key, order, block }: Call, registration: Registration<Handler> | undefined): void {
    if (registration?.borrow) block?.takeBack();
    if (key !== 0 && this.#unfinished.delete(key)) this.#dispatcher.finished(order);
  }

  async #await(call: Call, registration: Registration<Handler>, result: unknown): Promise<void> {
    const { throttle } = this.#dispatcher;
    const { expected } = this;
    const bytes = call.mode === 'request' ? registration.replySize : 0;
    const began = bytes >= TIMED_FROM ? performance.now() : undefined;
    this.track(call);
    throttle.hold(call.cost);
    this.running++;
    expected.bytes += bytes;
    if (began !== undefined) expected.time = Math.max(expected.time, registration.replyTime);
    try {
      this.#succeed(call, registration, await result);
      if (began !== undefined) registration.replyTime = performance.now() - began;
    } catch (error) {
      this.#fail(call, error);
    }
    expected.bytes -= bytes;
    if (--this.running === 0) this.expected.time = 0;
    throttle.release(call.cost);
    this.#finish(call, registration);
    this.onFinished();
  }

  #startStream({ request, cost, credit, order }: Call): void {
    const dispatcher = this.#dispatcher;
    const registration = dispatcher.streams.get(request.type);
    if (!registration) throw dispatcher.noHandler('stream', request.type);
    const served = registration.context(() => {
      const stream = this.#streams.accept(request, credit);
      this.#queue(request.tid, Outgoing.of('reply', REPLY_TYPE, request.priority, NO_PAYLOAD));
      return stream.serve(() => registration.handler(stream, request, this.#session));
    });
    dispatcher.unfinished++;
    dispatcher.throttle.hold(cost);
    void served.then(() => {
      dispatcher.throttle.release(cost);
      dispatcher.finished(order);
    });
  }

  #succeed(call: Call, registration: Registration<Handler>, result: unknown): void {
    if (call.mode === 'send') return;
    const reply = Outgoing.of('reply', REPLY_TYPE, call.priority, checkReply(result));
    const { replySize, hasReplied } = registration;
    // One small reply among large ones must not let a flood of handlers start.
    registration.replySize = hasReplied ? Math.max(reply.size, replySize - (replySize >>> 3)) : reply.size;
    registration.hasReplied = true;
    if (reply.size > this.#outbox.maxMessageSize) throw tooLargeError(reply.size, this.#outbox.maxMessageSize);
    if (!call.isCancelled) this.#queue(call.request.tid, reply);
  }

  #fail({ mode, request, priority, isCancelled }: Call, error: unknown): void {
    if (mode === 'send') this.#dispatcher.warnOfFailure(request.type, error);
    else if (!isCancelled) this.#queue(request.tid, Outgoing.of('reply', FAILURE_TYPE, priority, encodeFailure(error)));
  }

  #queue(tid: number, reply: Outgoing): void {
    reply.tid = tid;
    if (reply.size > CHUNK_SIZE) {
      reply.observer = this;
      this.#largeReplies.set(tid, reply);
    }
    this.#outbox.add(reply);
  }
}
