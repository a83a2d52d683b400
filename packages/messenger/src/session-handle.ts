import type { Duplex } from 'node:stream';
import { VerblineError } from '@verbline/core';
import {
  abortError,
  checkObject,
  checkSignal,
  checkTimeout,
  Emitter,
  errorCode,
  invalidArgument,
  onAbort,
} from '@verbline/core/internal';
import { formatAddresses } from './address.js';
import type * as api from './api.js';
import { ignore, sessionClosed, timeoutError, tooLargeError } from './errors.js';
import { waitWhileMoving } from './patience.js';
import type { Requests } from './rpc/requests.js';
import type { Streams } from './rpc/streams.js';
import type { SessionMachine } from './session/machine.js';
import { type Deferred, Outgoing, type Role } from './session/outgoing.js';
import { asBuffer } from './wire/memory.js';

const QUEUED = Promise.resolve();
const NO_OPTIONS: api.ReplyOptions = {};

/** In milliseconds. */
export interface Timeouts {
  request: number;
  close: number;
}

function signalOf(options: api.SendOptions): AbortSignal | undefined {
  if (options === NO_OPTIONS) return undefined;
  checkObject('options', options);
  const { signal } = options;
  checkSignal(signal);
  if (signal?.aborted) throw abortError(signal);
  return signal;
}

/** A promise that `start` settles, unless the signal aborts first. */
function abortable(signal: AbortSignal | undefined, start: (settler: Deferred) => void, undo = ignore): Promise<void> {
  let forget = ignore;
  return new Promise<void>((resolve, reject) => {
    const abort = (): void => {
      undo();
      reject(abortError(signal as AbortSignal));
    };
    if (signal) forget = onAbort(signal, abort);
    start({ resolve, reject });
  }).finally(() => forget());
}

/** A session as its user sees it. It checks arguments, and closes in good order. */
export class SessionHandle extends Emitter<api.SessionEvents> implements api.Session {
  readonly address: string;
  readonly #machine: SessionMachine;
  readonly #requests: Requests;
  readonly #streams: Streams;
  readonly #timeouts: Timeouts;
  readonly #messenger: api.Messenger;
  #closing: Promise<void> | undefined;

  constructor(
    machine: SessionMachine,
    requests: Requests,
    streams: Streams,
    timeouts: Timeouts,
    messenger: api.Messenger,
  ) {
    super();
    this.#machine = machine;
    this.#requests = requests;
    this.#streams = streams;
    this.#timeouts = timeouts;
    this.#messenger = messenger;
    this.address = formatAddresses(machine.peer.addresses);
  }

  get name(): string | undefined {
    return this.#machine.peer.name;
  }

  get isClosing(): boolean {
    return this.#closing !== undefined;
  }

  get state(): api.SessionState {
    return this.#machine.state;
  }

  get type(): string | undefined {
    return this.#machine.carrier?.type;
  }

  get lossy(): boolean {
    return this.#machine.lossy;
  }

  get features(): bigint {
    return this.#machine.peer.features;
  }

  // Neither this nor `request` is async, which would cost each message a further promise.
  send(message: api.OutgoingMessage, options: api.SendOptions = NO_OPTIONS): Promise<void> {
    const { outbox } = this.#machine;
    try {
      const signal = signalOf(options);
      const outgoing = this.#prepare('send', message);
      outbox.add(outgoing);
      if (outgoing.stage !== 'blocked') return QUEUED;
      const wait = (sender: Deferred): void => {
        outgoing.sender = sender;
      };
      return abortable(signal, wait, () => outgoing.stage === 'blocked' && outbox.withdraw(outgoing));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  request(message: Omit<api.OutgoingMessage, 'tid'>, options: api.ReplyOptions = NO_OPTIONS): Promise<api.Message> {
    try {
      const signal = signalOf(options);
      const { into } = options;
      if (into !== undefined && !ArrayBuffer.isView(into))
        throw invalidArgument('into', 'a Buffer or another typed array', into);
      return this.#requests.send(
        this.#prepare('request', message),
        this.#timeoutOf(options),
        signal,
        into && asBuffer(into),
      );
    } catch (error) {
      return Promise.reject(error);
    }
  }

  async openStream(
    message: Omit<api.OutgoingMessage, 'tid'>,
    options: api.RequestOptions = NO_OPTIONS,
  ): Promise<Duplex> {
    return this.#streams.open(this.#prepare('request', message), this.#timeoutOf(options), signalOf(options));
  }

  async ping(options: api.RequestOptions = NO_OPTIONS): Promise<void> {
    this.#checkOpen();
    await this.#requests.ping(this.#timeoutOf(options), signalOf(options));
  }

  async flush(options: api.SendOptions = NO_OPTIONS): Promise<void> {
    await abortable(signalOf(options), (waiter) => this.#machine.outbox.flush(waiter));
  }

  disconnect(): void {
    const hint = 'Nothing to fix: the program asked for it.';
    this.#machine.fault(new VerblineError('ERR_VERBLINE_INJECTED', 'The connection was broken on purpose', { hint }));
  }

  stats(): api.SessionStats {
    const { counts, outbox } = this.#machine;
    const { address, name, state, type } = this;
    const { queuedBytes, unacknowledgedBytes } = outbox;
    const waiting = { pendingRequests: this.#requests.size, streams: this.#streams.size };
    return { address, name, state, type, ...counts, queuedBytes, unacknowledgedBytes, ...waiting };
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  destroy(): void {
    this.#machine.end('close');
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #timeoutOf(options: api.RequestOptions): number {
    const timeout = options?.timeout;
    return timeout === undefined ? this.#timeouts.request : checkTimeout('timeout', timeout);
  }

  #checkOpen(): void {
    if (this.#machine.state === 'closed') throw this.#machine.lastError;
    if (this.#closing) throw sessionClosed(this.#machine.peer.label, 'closing');
  }

  #prepare(role: Role, message: api.OutgoingMessage): Outgoing {
    const outgoing = Outgoing.from(role, message);
    this.#checkOpen();
    const limit = this.#machine.outbox.maxMessageSize;
    if (outgoing.size > limit) throw tooLargeError(outgoing.size, limit);
    return outgoing;
  }

  async #close(): Promise<void> {
    const machine = this.#machine;
    const { outbox } = machine;
    const patience = this.#timeouts.close;
    let loss: Error | undefined;
    machine.on('dropped', ({ messages, error }) => {
      const isHeard =
        messages.length > 0 && this.listenerCount('dropped') + this.#messenger.listenerCount('dropped') > 0;
      if (!isHeard) loss = error;
    });
    // If a handler has called this, its reply is queued only once it returns.
    await QUEUED;
    const hasFinished = await waitWhileMoving(
      patience,
      () => outbox.progress,
      (done) => this.#drain(done),
    );
    const hint = 'Raise ms_close_timeout, or call `destroy` if the last messages do not matter.';
    const { carrier } = machine;
    const cutsStreams = this.#streams.ending.length > 0;
    const stall = hasFinished
      ? undefined
      : timeoutError(`The peer took nothing for ${patience} ms`, hint, machine.lastError);
    machine.end('close', stall, hasFinished);
    await carrier?.close(patience);
    if (!loss && !cutsStreams) return;
    const cause = loss ?? machine.lastError;
    const message = `Not all that was sent is known to have arrived. ${cause?.message}`;
    throw new VerblineError('ERR_VERBLINE_SESSION_CLOSED', message, { hint, cause });
  }

  /** Calls back once the peer has all, with the rest of each stream that was ended, or is known to be out of reach. */
  #drain(done: () => void): void {
    const machine = this.#machine;
    const stopIfGone = (): void => {
      const { state, lastError } = machine;
      if (state === 'closed' || state === 'standby' || errorCode(lastError) === 'ECONNREFUSED') done();
    };
    const flush = (): Promise<void> => this.flush().catch(ignore);
    const ends = this.#streams.ending.map((stream) => new Promise((end) => stream.on('finish', end).on('close', end)));
    machine.on('state', stopIfGone);
    stopIfGone();
    void Promise.all([flush(), ...ends])
      .then(flush)
      .then(done);
  }
}
