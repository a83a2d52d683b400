import { VerblineError } from '@verbline/core';
import { abortError, onAbort, setImmediate, withDeadline } from '@verbline/core/internal';
import { decodeFailure, FROM_OPENER, KIND_MASK, Kind } from '../dialect.js';
import { cancelledError, hex, ignore, protocolError, timeoutError } from '../errors.js';
import type { Settings } from '../options.js';
import type { SessionMachine } from '../session/machine.js';
import type { Outgoing } from '../session/outgoing.js';
import { BlockCache } from './block-cache.js';
import { Request } from './request.js';
import type { Requests } from './requests.js';
import { SessionStream } from './stream.js';

/**
 * One session's streams. A stream begins as a request, whose tid names it. It counts against the limit until the
 * accepting end has closed it, since until then that end may hold a window of its data.
 */
export class Streams {
  readonly #session: SessionMachine;
  readonly #requests: Requests;
  readonly #settings: Settings;
  readonly #opened = new Map<number, SessionStream>();
  readonly #accepted = new Map<number, SessionStream>();
  /** Streams whose opener has yet to see them, with what is to be done once it has. */
  readonly #opening = new Map<SessionStream, () => void>();
  /** The calls of `open` that wait for the session to open, or for a stream to close. */
  readonly #waiting = new Set<() => void>();
  /** The session's own: a peer that acknowledged too early could otherwise be sent another's bytes. */
  readonly #blocks = new BlockCache();

  constructor(session: SessionMachine, requests: Requests, settings: Settings) {
    this.#session = session;
    this.#requests = requests;
    this.#settings = settings;
    session.on('state', () => queueMicrotask(() => this.#admit()));
  }

  get size(): number {
    return this.#opened.size + this.#accepted.size;
  }

  async open(message: Outgoing, timeout: number, signal: AbortSignal | undefined): Promise<SessionStream> {
    const limit = { timeout, onExpiry: () => this.#timeoutError(message, timeout), signals: [signal] };
    return withDeadline(limit, (expiry) => {
      return new Promise((resolve, reject) => {
        const start = (): void => void this.#open(message, timeout, expiry, signal).then(resolve, reject);
        expiry.addEventListener('abort', () => {
          this.#waiting.delete(start);
          reject(expiry.reason);
        });
        this.#waiting.add(start);
        this.#admit();
      });
    });
  }

  accept(request: Request): SessionStream {
    const { tid } = request;
    const limit = this.#settings.ms_max_streams;
    if (this.#accepted.size >= limit || this.#accepted.has(tid)) throw protocolError(`more than ${limit} streams`);
    const stream = this.#create(request, 0, (error) => {
      if (error || !stream.writableFinished) Request.abort(request, error ?? cancelledError('stream'));
      if (this.#accepted.get(tid) === stream && this.#accepted.delete(tid)) stream.sendClose(error);
    });
    this.#accepted.set(tid, stream);
    return stream;
  }

  receive(flags: number, credit: number, frame: Request): void {
    const kind = flags & KIND_MASK;
    const isOurs = (flags & FROM_OPENER) === 0;
    const stream = (isOurs ? this.#opened : this.#accepted).get(frame.tid);
    if (kind === Kind.close && stream) {
      if (isOurs) this.#free(frame.tid);
      this.#disconnect(stream, frame.front.length > 0 ? decodeFailure(frame) : undefined);
    }
    if (!stream || stream.destroyed) return;
    if (kind === Kind.data) stream.receiveData(frame.data);
    else if (kind === Kind.end) stream.receiveEnd();
    else if (kind === Kind.credit) stream.receiveCredit(credit);
  }

  /** The peer gave up opening that stream. */
  cancel(tid: number, reason: Error): void {
    this.#accepted.get(tid)?.disconnect(reason);
  }

  /** The session has ended, or its peer has. */
  failAll(cause: Error): void {
    const streams = [...this.#opened.values(), ...this.#accepted.values()];
    this.#opened.clear();
    this.#accepted.clear();
    for (const stream of streams) this.#disconnect(stream, undefined, cause);
  }

  tick(): void {
    this.#blocks.clear();
  }

  #disconnect(stream: SessionStream, failure?: Error, cause?: Error): void {
    if (this.#opening.has(stream)) this.#opening.set(stream, () => stream.disconnect(failure, cause));
    else stream.disconnect(failure, cause);
  }

  #create(
    { tid, priority }: Request | Outgoing,
    direction: number,
    onDestroy: (error: Error | null) => void,
  ): SessionStream {
    const sendWindow = this.#session.peer.extensions?.streamWindow ?? 0;
    const receiveWindow = this.#settings.ms_stream_window_bytes;
    return new SessionStream(this.#session, this.#blocks, {
      tid,
      priority,
      direction,
      sendWindow,
      receiveWindow,
      onDestroy,
    });
  }

  #admit(): void {
    const { state, peer } = this.#session;
    if (state === 'connecting') return;
    const limit = Math.min(this.#settings.ms_max_streams, peer.extensions?.maxStreams ?? 1);
    for (const start of this.#waiting) {
      if (this.#opened.size >= limit) return;
      this.#waiting.delete(start);
      start();
    }
  }

  #free(tid: number): void {
    if (this.#opened.delete(tid)) this.#admit();
  }

  async #open(message: Outgoing, timeout: number, expiry: AbortSignal, signal?: AbortSignal): Promise<SessionStream> {
    const { state, peer, lastError } = this.#session;
    if (state === 'closed') throw lastError;
    if (!peer.extensions) throw noStreams(peer.label);
    message.flags = Kind.open;
    const accepted = this.#requests.send(message, timeout, expiry);
    const { tid } = message;
    let forgetSignal = ignore;
    const stream = this.#create(message, FROM_OPENER, (error) => {
      forgetSignal();
      if (this.#opened.get(tid) === stream) stream.sendClose(error);
    });
    this.#opened.set(tid, stream);
    this.#opening.set(stream, ignore);
    try {
      await accepted;
    } catch (error) {
      this.#opening.delete(stream);
      this.#free(tid);
      throw error;
    }
    if (signal) forgetSignal = onAbort(signal, () => stream.destroy(abortError(signal)));
    if (signal?.aborted) stream.destroy(abortError(signal));
    // An error that came with the acceptance is emitted once the caller has had time to listen.
    setImmediate(() => {
      this.#opening.get(stream)?.();
      this.#opening.delete(stream);
    });
    return stream;
  }

  #timeoutError({ type, tid }: Outgoing, timeout: number): Error {
    const { state, peer, lastError } = this.#session;
    const isQueued = tid === 0 && state !== 'connecting';
    const why = isQueued ? `${this.#opened.size} streams are open, which is the limit` : `the session is ${state}`;
    const hint = isQueued
      ? 'End or destroy each stream, or raise ms_max_streams on both ends.'
      : "Look at the peer's load and its link, or raise `timeout`.";
    return timeoutError(
      `No stream of type ${hex(type)} opened to ${peer.label} within ${timeout} ms; ${why}`,
      hint,
      lastError,
    );
  }
}

function noStreams(peer: string): Error {
  return new VerblineError(
    'ERR_VERBLINE_FEATURES',
    `${peer} has no streams: it did not announce them in its greeting`,
    {
      hint: 'Upgrade verbline there, or use requests. Ceph has no streams, and a client greets a mon only under `tls`.',
    },
  );
}
