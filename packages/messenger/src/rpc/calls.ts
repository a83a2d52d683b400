import { invalidArgument } from '@verbline/core/internal';
import type { Handler, Payload, Session } from '../api.js';
import { CHUNK_SIZE, encodeFailure, FAILURE_TYPE, REPLY_TYPE } from '../dialect.js';
import { tooLargeError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import { type FrameObserver, NO_PAYLOAD, Outgoing } from '../session/outgoing.js';
import type { Dispatcher, Route } from './dispatcher.js';
import { Request } from './request.js';
import type { Streams } from './streams.js';
import type { Throttle } from './throttle.js';

/** Handlers are timed only if their replies have this many bytes, since smaller ones are not worth pacing by time. */
const TIMED_FROM = 16 * 1024;

/** A message from its arrival until its handler has finished. */
export interface Call {
  readonly request: Request;
  readonly mode: 'send' | 'request' | 'stream';
  readonly cost: number;
  /** Nobody waits for its reply any more. */
  isCancelled: boolean;
  /** Its key among the unfinished calls, or 0 until it has one. */
  key: number;
  /** What it added to `expectedBytes`, and in which period. */
  expected: number;
  period: number;
}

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

/** Runs the handlers of one session's messages, queues their replies, and tells them when their caller has gone. */
export class Calls implements FrameObserver {
  /** The size that the replies of running handlers are expected to have. */
  expectedBytes = 0;
  /** Milliseconds that the slowest of those handlers is expected to take. */
  expectedTime = 0;
  /** Handlers of messages that have returned a promise, and have yet to settle it. */
  running = 0;
  /** Called when a handler that did not finish at once has finished. */
  onFinished = (): void => {};
  readonly #machine: SessionMachine;
  readonly #session: Session;
  readonly #dispatcher: Dispatcher;
  readonly #throttle: Throttle;
  readonly #streams: Streams;
  /** Requests by their tids, and other calls by negative numbers. */
  readonly #unfinished = new Map<number, Call>();
  /** Queued replies that are worth withdrawing, by tid. */
  readonly #largeReplies = new Map<number, Outgoing>();
  #lastKey = 0;
  #period = 0;

  constructor(machine: SessionMachine, session: Session, dispatcher: Dispatcher, throttle: Throttle, streams: Streams) {
    this.#machine = machine;
    this.#session = session;
    this.#dispatcher = dispatcher;
    this.#throttle = throttle;
    this.#streams = streams;
  }

  /** The route whose reply a call will have. */
  routeOf({ mode, request }: Call): Route<Handler> | undefined {
    return mode === 'request' ? this.#dispatcher.messages.get(request.type) : undefined;
  }

  /** Makes a call cancellable while it waits or runs. */
  track(call: Call): void {
    if (call.key !== 0) return;
    const { tid } = call.request;
    call.key = call.mode !== 'send' && tid > 0 && !this.#unfinished.has(tid) ? tid : --this.#lastKey;
    this.#unfinished.set(call.key, call);
    this.#dispatcher.begun();
  }

  start(call: Call): void {
    this.#dispatcher.events.flush();
    try {
      if (!call.isCancelled && this.#run(call)) return;
    } catch (error) {
      this.#fail(call, error);
    }
    this.#untrack(call);
  }

  cancel(tid: number, reason: Error): void {
    const call = this.#unfinished.get(tid);
    if (call) this.#cancel(call, reason);
    const reply = this.#largeReplies.get(tid);
    if (reply) this.#machine.queue.withdraw(reply);
    this.#largeReplies.delete(tid);
  }

  cancelAll(reason: Error): void {
    for (const call of this.#unfinished.values()) this.#cancel(call, reason);
    for (const tid of this.#largeReplies.keys()) this.cancel(tid, reason);
  }

  /** Stops counting the handlers that are running now. */
  forgetExpected(): void {
    this.expectedBytes = this.expectedTime = 0;
    this.#period++;
  }

  /** Replaces unwritten replies by that error, from the last back, until those left are within `limit` bytes. */
  shedReplies(limit: number, error: Error): void {
    const { queue } = this.#machine;
    const failure = encodeFailure(error);
    for (const reply of queue.levels.list().reverse()) {
      if (queue.replyBytes <= limit) return;
      if (reply.type !== REPLY_TYPE || reply.seq > 0 || reply.size < 4096) continue;
      queue.withdraw(reply);
      this.#largeReplies.delete(reply.tid);
      this.#queue(reply.tid, new Outgoing(FAILURE_TYPE, reply.priority, failure));
    }
  }

  written({ tid }: Outgoing): void {
    this.#largeReplies.delete(tid);
  }

  #cancel(call: Call, reason: Error): void {
    // A plain message has been acknowledged, and so is still handled.
    call.isCancelled ||= call.mode !== 'send';
    Request.abort(call.request, reason);
  }

  #untrack({ key }: Call): void {
    if (key !== 0 && this.#unfinished.delete(key)) this.#dispatcher.finished();
  }

  /** True if the call goes on after this. */
  #run(call: Call): boolean {
    const { request, mode } = call;
    const route = this.#dispatcher.messages.get(request.type);
    if (mode === 'stream') {
      this.#startStream(call);
    } else if (route) {
      const result = route.handler(request, this.#session);
      const isAsync = typeof (result as Promise<unknown>)?.then === 'function';
      if (isAsync) void this.#await(call, route, result);
      else this.#succeed(call, route, result);
      return isAsync;
    } else {
      if (mode === 'request') throw this.#dispatcher.noHandler('message', request.type);
      this.#dispatcher.emit(request, this.#session);
    }
    return false;
  }

  async #await(call: Call, route: Route<Handler>, result: unknown): Promise<void> {
    this.track(call);
    this.#throttle.hold(call.cost);
    call.expected = call.mode === 'request' ? route.replySize : 0;
    call.period = this.#period;
    this.expectedBytes += call.expected;
    this.running++;
    const began = call.expected >= TIMED_FROM ? performance.now() : undefined;
    if (began !== undefined) this.expectedTime = Math.max(this.expectedTime, route.replyTime);
    try {
      this.#succeed(call, route, await result);
      if (began !== undefined) route.replyTime = performance.now() - began;
    } catch (error) {
      this.#fail(call, error);
    }
    if (call.period === this.#period) this.expectedBytes -= call.expected;
    if (--this.running === 0) this.expectedTime = 0;
    this.#throttle.release(call.cost);
    this.#untrack(call);
    this.onFinished();
  }

  #startStream({ request, cost }: Call): void {
    const route = this.#dispatcher.streams.get(request.type);
    if (!route) throw this.#dispatcher.noHandler('stream', request.type);
    const stream = this.#streams.accept(request);
    this.#queue(request.tid, new Outgoing(REPLY_TYPE, request.priority, NO_PAYLOAD));
    this.#dispatcher.begun();
    this.#throttle.hold(cost);
    void stream
      .serve(() => route.handler(stream, request, this.#session))
      .then(() => {
        this.#throttle.release(cost);
        this.#dispatcher.finished();
      });
  }

  #succeed(call: Call, route: Route<Handler>, result: unknown): void {
    if (call.mode === 'send') return;
    const reply = new Outgoing(REPLY_TYPE, call.request.priority, checkReply(result));
    // One small reply among large ones must not let a flood of handlers start.
    route.replySize = route.hasReplied ? Math.max(reply.size, route.replySize - (route.replySize >>> 3)) : reply.size;
    route.hasReplied = true;
    if (reply.size > this.#machine.maxMessageSize) throw tooLargeError(reply.size, this.#machine.maxMessageSize);
    if (!call.isCancelled) this.#queue(call.request.tid, reply);
  }

  #fail({ mode, request, isCancelled }: Call, error: unknown): void {
    if (mode === 'send') this.#dispatcher.warnOfFailure(request.type, error);
    else if (!isCancelled) this.#queue(request.tid, new Outgoing(FAILURE_TYPE, request.priority, encodeFailure(error)));
  }

  #queue(tid: number, reply: Outgoing): void {
    if (this.#machine.state === 'closed') return;
    reply.tid = tid;
    if (reply.size > CHUNK_SIZE) {
      reply.observer = this;
      this.#largeReplies.set(tid, reply);
    }
    this.#machine.queue.add(reply);
    this.#machine.wake();
  }
}
