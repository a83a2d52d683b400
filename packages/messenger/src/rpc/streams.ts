import { AsyncResource } from 'node:async_hooks';
import { MAX_TIMEOUT } from '@verbline/core/util/arguments';
import { withDeadline } from '@verbline/core/util/deadline';
import { VerblineError } from '@verbline/core/util/errors';
import { decodeFailure, FROM_OPENER, KIND_MASK, Kind } from '../dialect.js';
import { cancelledError, guarded, hex, protocolError, timeoutError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import type { Outgoing } from '../session/outgoing.js';
import type { Frame } from '../wire/layout.js';
import { Request } from './request.js';
import type { Requests } from './requests.js';
import { SessionStream, type StreamOptions } from './stream.js';

type SharedOptions = Pick<StreamOptions, 'outbox' | 'budget' | 'max' | 'onUnheard'>;

/**
 * One session's streams. A stream begins as a request, whose tid names it. It counts against the limit until the
 * accepting end has closed it, since until then that end may hold a window of its data.
 */
export class Streams {
  readonly #session: SessionMachine;
  readonly #requests: Requests;
  readonly #shared: SharedOptions;
  /** Those that we opened by their tids, and the peer's by minus theirs. */
  readonly #streams = new Map<number, SessionStream>();
  #opened = 0;
  /** The calls of `open` that wait for the session to open, or for a stream to close. */
  readonly #waiting = new Set<() => void>();

  constructor(session: SessionMachine, requests: Requests, shared: SharedOptions) {
    this.#session = session;
    this.#requests = requests;
    this.#shared = shared;
    session.on('state', () => queueMicrotask(() => this.#admit()));
  }

  get size(): number {
    return this.#streams.size;
  }

  /** Those whose writer has ended them, and which have yet to send all. */
  ending(): SessionStream[] {
    return [...this.#streams.values()].filter((each) => each.isComplete && !each.writableFinished && !each.destroyed);
  }

  async open(message: Outgoing, timeout: number, signal: AbortSignal | undefined): Promise<SessionStream> {
    const limit = { timeout, onExpiry: () => this.#timeoutError(message, timeout), signals: [signal] };
    const scope = new AsyncResource('verbline.Stream');
    const stream = await withDeadline(limit, (expiry) => {
      return new Promise<SessionStream>((resolve, reject) => {
        const start = (): void => resolve(this.#open(message, scope, expiry));
        expiry.addEventListener('abort', () => this.#waiting.delete(start) && reject(expiry.reason));
        this.#waiting.add(start);
        this.#admit();
      });
    });
    return signal ? stream.destroyOn(signal) : stream;
  }

  /** `credit` is what the opener has granted. */
  accept(request: Request, credit: number): SessionStream {
    const { tid } = request;
    const limit = this.#session.peer.local.maxStreams;
    if (this.size - this.#opened >= limit || tid === 0 || this.#streams.has(-tid))
      throw protocolError(`more than ${limit} streams`);
    const stream = this.#create(-tid, request.priority, new AsyncResource('verbline.Stream'), request);
    stream.credit.add(credit);
    stream.window.refill();
    return stream;
  }

  receive(frame: Frame): void {
    const { flags, tid, segments, size } = frame;
    const key = flags & FROM_OPENER ? -tid : tid;
    const stream = this.#streams.get(key);
    const isClose = (flags & KIND_MASK) === Kind.close;
    if (isClose) stream?.disconnect(size > 0 ? decodeFailure(segments[2]) : undefined);
    // A stream's listeners run within this call, and what they throw is no fault of the connection.
    else if (stream) guarded(stream.receive, frame);
    if (isClose && key > 0) this.#free(key);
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

  /** `request` is that of an accepted stream, which is forgotten as soon as it is destroyed. */
  #create(key: number, priority: number, scope: AsyncResource, request?: Request): SessionStream {
    const onDestroy = (error: Error | null): boolean => {
      if (request && (error || !stream.writableFinished)) Request.abort(request, error ?? cancelledError('stream'));
      return this.#streams.get(key) === stream && (!request || this.#streams.delete(key));
    };
    const names = { tid: Math.abs(key), direction: request ? 0 : FROM_OPENER };
    const stream: SessionStream = new SessionStream({ ...this.#shared, ...names, priority, scope, onDestroy });
    this.#streams.set(key, stream);
    return stream;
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

  async #open(message: Outgoing, scope: AsyncResource, expiry: AbortSignal): Promise<SessionStream> {
    const { state, peer, lastError } = this.#session;
    if (state === 'closed') throw lastError;
    if (!peer.greeting) {
      const hint = 'Use requests. Only verbline has streams.';
      throw new VerblineError('ERR_VERBLINE_FEATURES', `${peer.label} has no streams`, { hint });
    }
    message.flags = Kind.open;
    const accepted = this.#requests.send(message, MAX_TIMEOUT, expiry);
    const stream = this.#create(message.tid, message.priority, scope);
    message.credit = stream.window.grant();
    this.#opened++;
    await accepted.catch((error) => {
      this.#free(message.tid);
      stream.destroy();
      throw expiry.reason ?? error;
    });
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
