import { AsyncResource } from 'node:async_hooks';
import { VerblineError } from '@verbline/core';
import { withDeadline } from '@verbline/core/internal';
import { decodeFailure, FROM_OPENER, KIND_MASK, Kind } from '../dialect.js';
import { cancelledError, hex, protocolError, rethrowLater, timeoutError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import type { Outgoing } from '../session/outgoing.js';
import type { Frame } from '../wire/layout.js';
import type { Dispatcher } from './dispatcher.js';
import { Request } from './request.js';
import type { Requests } from './requests.js';
import { SessionStream, type StreamOptions } from './stream.js';

/**
 * One session's streams. A stream begins as a request, whose tid names it. It counts against the limit until the
 * accepting end has closed it, since until then that end may hold a window of its data.
 */
export class Streams {
  readonly #session: SessionMachine;
  readonly #requests: Requests;
  readonly #shared: Pick<StreamOptions, 'outbox' | 'budget' | 'maxWindow' | 'onUnheard'>;
  /** Those that we opened by their tids, and the peer's by minus theirs. */
  readonly #streams = new Map<number, SessionStream>();
  #opened = 0;
  /** The calls of `open` that wait for the session to open, or for a stream to close. */
  readonly #waiting = new Set<() => void>();

  constructor(session: SessionMachine, requests: Requests, dispatcher: Dispatcher, maxWindow: number) {
    const onUnheard = (error: Error): void => dispatcher.warnOfStream(error);
    this.#session = session;
    this.#requests = requests;
    this.#shared = { outbox: session.outbox, budget: dispatcher.budget, maxWindow, onUnheard };
    session.on('state', () => queueMicrotask(() => this.#admit()));
  }

  get size(): number {
    return this.#streams.size;
  }

  /** Those whose writer has ended them, and which have yet to send all. */
  get ending(): SessionStream[] {
    return [...this.#streams.values()].filter(
      (stream) => stream.isComplete && !stream.writableFinished && !stream.destroyed,
    );
  }

  open(message: Outgoing, timeout: number, signal: AbortSignal | undefined): Promise<SessionStream> {
    const limit = { timeout, onExpiry: () => this.#timeoutError(message, timeout), signals: [signal] };
    const scope = new AsyncResource('verbline.Stream');
    return withDeadline(limit, (expiry) => {
      return new Promise((resolve, reject) => {
        const start = (): void => void this.#open(message, scope, timeout, expiry, signal).then(resolve, reject);
        expiry.addEventListener('abort', () => {
          this.#waiting.delete(start);
          reject(expiry.reason);
        });
        this.#waiting.add(start);
        this.#admit();
      });
    });
  }

  /** `credit` is what the opener has granted. */
  accept(request: Request, credit: number): SessionStream {
    const { tid } = request;
    const limit = this.#session.peer.local.maxStreams;
    if (this.size - this.#opened >= limit || tid === 0 || this.#streams.has(-tid))
      throw protocolError(`more than ${limit} streams`);
    const stream = this.#create(request, 0, new AsyncResource('verbline.Stream'), (error) => {
      if (error || !stream.writableFinished) Request.abort(request, error ?? cancelledError('stream'));
      if (this.#streams.get(-tid) === stream && this.#streams.delete(-tid)) stream.sendClose(error);
    });
    this.#streams.set(-tid, stream);
    stream.credit.add(credit);
    stream.window.refill();
    return stream;
  }

  receive(frame: Frame): void {
    const { flags, tid, segments, size } = frame;
    const key = flags & FROM_OPENER ? -tid : tid;
    const stream = this.#streams.get(key);
    const isClose = (flags & KIND_MASK) === Kind.close;
    try {
      if (isClose) stream?.disconnect(size > 0 ? decodeFailure(segments[2]) : undefined);
      else stream?.receive(frame);
      if (isClose && key > 0) this.#free(key);
    } catch (error) {
      // A stream's listeners run within this call, and what they throw is no fault of the connection.
      rethrowLater(error);
    }
  }

  /** The peer gave up opening that stream, and no longer counts it. */
  cancel(tid: number, reason: Error): void {
    this.#streams.get(-tid)?.disconnect(reason);
    this.#streams.delete(-tid);
  }

  /** The session has ended, or its peer has. */
  failAll(cause: Error): void {
    for (const stream of this.#streams.values()) stream.disconnect(undefined, cause);
    this.#streams.clear();
    this.#opened = 0;
  }

  tick(): void {
    for (const stream of this.#streams.values()) stream.tick();
  }

  #create(
    { tid, priority }: Request | Outgoing,
    direction: number,
    scope: AsyncResource,
    onDestroy: StreamOptions['onDestroy'],
  ): SessionStream {
    return new SessionStream({ ...this.#shared, tid, priority, direction, scope, onDestroy });
  }

  #admit(): void {
    const { state, peer } = this.#session;
    const limit = Math.min(peer.local.maxStreams, peer.greeting?.maxStreams ?? 1);
    for (const start of this.#waiting) {
      if (state === 'connecting' || this.#opened >= limit) return;
      this.#waiting.delete(start);
      start();
    }
  }

  #free(tid: number): void {
    if (!this.#streams.delete(tid)) return;
    this.#opened--;
    this.#admit();
  }

  async #open(
    message: Outgoing,
    scope: AsyncResource,
    timeout: number,
    expiry: AbortSignal,
    signal?: AbortSignal,
  ): Promise<SessionStream> {
    const { state, peer, lastError } = this.#session;
    if (state === 'closed') throw lastError;
    if (!peer.greeting) {
      const hint = 'Use requests. Only verbline has streams.';
      throw new VerblineError('ERR_VERBLINE_FEATURES', `${peer.label} has no streams`, { hint });
    }
    message.flags = Kind.open;
    const accepted = this.#requests.send(message, timeout, expiry);
    const { tid } = message;
    const stream = this.#create(message, FROM_OPENER, scope, (error) => {
      if (this.#streams.get(tid) === stream) stream.sendClose(error);
    });
    message.credit = stream.window.grant();
    this.#streams.set(tid, stream);
    this.#opened++;
    try {
      await accepted;
    } catch (error) {
      this.#free(tid);
      stream.destroy();
      throw error;
    }
    if (signal) stream.destroyOn(signal);
    return stream;
  }

  #timeoutError({ type, tid }: Outgoing, timeout: number): Error {
    const { state, peer, lastError } = this.#session;
    const isQueued = tid === 0 && state !== 'connecting';
    const why = isQueued ? `${this.#opened} streams are open, which is the limit` : `the session is ${state}`;
    const hint = isQueued
      ? 'End or destroy each stream, or raise ms_max_streams on both ends.'
      : "Look at the peer's load and its link, or raise `timeout`.";
    const message = `No stream of type ${hex(type)} opened to ${peer.label} within ${timeout} ms; ${why}`;
    return timeoutError(message, hint, lastError);
  }
}
