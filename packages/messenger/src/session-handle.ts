import type { Duplex } from 'node:stream';
import { VerblineError } from '@verbline/core';
import {
  abortError,
  checkInteger,
  checkObject,
  checkSignal,
  Emitter,
  errorCode,
  invalidArgument,
  MAX_TIMEOUT,
  onAbort,
  waitAtMost,
} from '@verbline/core/internal';
import { formatAddresses } from './address.js';
import type * as api from './api.js';
import { ignore, sessionClosed, tooLargeError } from './errors.js';
import { milliseconds, type Settings } from './options.js';
import type { Requests } from './rpc/requests.js';
import type { Streams } from './rpc/streams.js';
import type { SessionMachine } from './session/machine.js';
import { type Deferred, Outgoing } from './session/outgoing.js';

const QUEUED = Promise.resolve();
const NO_OPTIONS: api.ReplyOptions = {};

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

/** A session as its user sees it. It checks arguments. */
export class SessionHandle extends Emitter<api.SessionEvents> implements api.Session {
  readonly address: string;
  readonly #machine: SessionMachine;
  readonly #requests: Requests;
  readonly #streams: Streams;
  readonly #settings: Settings;
  #closing: Promise<void> | undefined;

  constructor(machine: SessionMachine, requests: Requests, streams: Streams, settings: Settings) {
    super();
    this.#machine = machine;
    this.#requests = requests;
    this.#streams = streams;
    this.#settings = settings;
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
    return this.#machine.channel?.type;
  }

  get lossy(): boolean {
    return this.#machine.lossy;
  }

  get features(): bigint {
    return this.#machine.peer.features;
  }

  // Neither this nor `request` is async, which would cost each message a further promise.
  send(message: api.OutgoingMessage, options: api.SendOptions = NO_OPTIONS): Promise<void> {
    const machine = this.#machine;
    try {
      const signal = signalOf(options);
      const outgoing = this.#prepare(message);
      const hasRoom = machine.queue.add(outgoing);
      machine.wake();
      if (hasRoom) return QUEUED;
      const wait = (sender: Deferred): void => {
        outgoing.sender = sender;
      };
      return abortable(signal, wait, () => machine.queue.withdraw(outgoing));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  request(message: Omit<api.OutgoingMessage, 'tid'>, options: api.ReplyOptions = NO_OPTIONS): Promise<api.Message> {
    try {
      const signal = signalOf(options);
      const { into } = options;
      if (into !== undefined && !(into instanceof Uint8Array))
        throw invalidArgument('into', 'a Buffer or a Uint8Array', into);
      return this.#requests.send(this.#prepare(message), this.#timeoutOf(options), signal, into);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  async openStream(
    message: Omit<api.OutgoingMessage, 'tid'>,
    options: api.RequestOptions = NO_OPTIONS,
  ): Promise<Duplex> {
    return this.#streams.open(this.#prepare(message), this.#timeoutOf(options), signalOf(options));
  }

  async ping(options: api.RequestOptions = NO_OPTIONS): Promise<void> {
    this.#checkOpen();
    await this.#requests.send(undefined, this.#timeoutOf(options), signalOf(options));
  }

  async flush(options: api.SendOptions = NO_OPTIONS): Promise<void> {
    const flushed = abortable(signalOf(options), (waiter) => this.#machine.queue.flush(waiter));
    this.#machine.wake();
    await flushed;
  }

  disconnect(): void {
    const hint = 'Nothing to fix: the program asked for it.';
    this.#machine.fault(new VerblineError('ERR_VERBLINE_INJECTED', 'The connection was broken on purpose', { hint }));
  }

  stats(): api.SessionStats {
    const { counts, queue } = this.#machine;
    const { address, name, state, type } = this;
    const { queuedBytes, unacknowledgedBytes } = queue;
    const waiting = { pendingRequests: this.#requests.size, streams: this.#streams.size };
    return { address, name, state, type, ...counts, queuedBytes, unacknowledgedBytes, ...waiting };
  }

  close(): Promise<void> {
    return this.closeWithin(milliseconds(this.#settings.ms_close_timeout));
  }

  closeWithin(timeout: number): Promise<void> {
    this.#closing ??= this.#close(timeout);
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
    if (timeout === undefined) return milliseconds(this.#settings.ms_request_timeout);
    return checkInteger('timeout', timeout, 1, MAX_TIMEOUT);
  }

  #checkOpen(): void {
    if (this.#machine.state === 'closed') throw this.#machine.lastError;
    if (this.#closing) throw sessionClosed(this.#machine.peer.label, 'closing');
  }

  #prepare(message: api.OutgoingMessage): Outgoing {
    const outgoing = Outgoing.from(message);
    this.#checkOpen();
    const limit = this.#machine.maxMessageSize;
    if (outgoing.size > limit) throw tooLargeError(outgoing.size, limit);
    return outgoing;
  }

  #isOutOfReach(): boolean {
    const { state, lastError } = this.#machine;
    return state === 'closed' || state === 'standby' || errorCode(lastError) === 'ECONNREFUSED';
  }

  async #close(timeout: number): Promise<void> {
    const machine = this.#machine;
    const deadline = performance.now() + timeout;
    // If a handler has called this, its reply is queued only once it returns.
    await QUEUED;
    if (!machine.queue.isEmpty && !this.#isOutOfReach()) {
      await waitAtMost(timeout, (done) => {
        machine.on('state', () => this.#isOutOfReach() && done());
        this.flush().then(done, done);
      });
    }
    const { channel } = machine;
    machine.end('close', undefined, true);
    await channel?.close(Math.max(0, deadline - performance.now()));
  }
}
