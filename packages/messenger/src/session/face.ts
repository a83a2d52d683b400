import { VerblineError } from '@verbline/core';
import {
  abortError,
  checkInteger,
  checkObject,
  checkSignal,
  Emitter,
  MAX_TIMEOUT,
  onAbort,
  waitAtMost,
} from '@verbline/core/internal';
import type {
  Drop,
  Message,
  OutgoingMessage,
  RequestOptions,
  SendOptions,
  Session,
  SessionEvents,
  SessionState,
  SessionStats,
  StateChange,
} from '../api.js';
import { publishDrop, publishReset, publishState } from '../diagnostics.js';
import { ignore, tooLargeError } from '../errors.js';
import type { Host } from '../host.js';
import { milliseconds } from '../options.js';
import type { SessionCore } from './core.js';
import { Outgoing, type Settler } from './outgoing.js';

const QUEUED = Promise.resolve();
const NO_OPTIONS: RequestOptions = {};

function signalOf(options: SendOptions): AbortSignal | undefined {
  if (options === NO_OPTIONS) return undefined;
  checkObject('options', options);
  const { signal } = options;
  checkSignal(signal);
  if (signal?.aborted) throw abortError(signal);
  return signal;
}

/** A promise that `start` settles, unless the signal aborts first. */
function abortable(signal: AbortSignal | undefined, start: (settler: Settler) => void, undo = ignore): Promise<void> {
  return new Promise((resolve, reject) => {
    if (!signal) return start({ resolve, reject });
    const forget = onAbort(signal, () => {
      undo();
      reject(abortError(signal));
    });
    start({
      resolve() {
        forget();
        resolve();
      },
      reject(error) {
        forget();
        reject(error);
      },
    });
  });
}

/** A session as its user sees it: checks arguments, and emits events. */
export class SessionFace extends Emitter<SessionEvents> implements Session {
  readonly address: string;
  readonly #core: SessionCore;
  readonly #host: Host;
  readonly #defaultTimeout: number;
  #closing: Promise<void> | undefined;
  /** Ends the wait of `close` when there is no more hope of flushing. */
  #giveUp: (() => void) | undefined;

  constructor(core: SessionCore, host: Host, address: string) {
    super();
    this.#core = core;
    this.#host = host;
    this.address = address;
    this.#defaultTimeout = milliseconds(host.settings.ms_request_timeout);
  }

  get name(): string | undefined {
    return this.#core.peer.name;
  }

  /** For errors. */
  get label(): string {
    return this.name === undefined ? this.address : `${this.name} at ${this.address}`;
  }

  get isClosing(): boolean {
    return this.#closing !== undefined;
  }

  get state(): SessionState {
    return this.#core.state;
  }

  get type(): string | undefined {
    return this.#core.traffic?.link.connection.type;
  }

  get lossy(): boolean {
    return this.#core.lossy;
  }

  get features(): bigint {
    return this.#core.peer.features;
  }

  // Neither this nor `request` is async, which would cost each message a further promise.
  send(message: OutgoingMessage, options: SendOptions = NO_OPTIONS): Promise<void> {
    const core = this.#core;
    try {
      const signal = signalOf(options);
      const outgoing = this.#prepare(message);
      const hasRoom = core.outbox.add(outgoing);
      core.wake();
      if (hasRoom) return QUEUED;
      const wait = (sender: Settler): void => {
        outgoing.sender = sender;
      };
      return abortable(signal, wait, () => core.outbox.withdraw(outgoing));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  request(message: Omit<OutgoingMessage, 'tid'>, options: RequestOptions = NO_OPTIONS): Promise<Message> {
    const core = this.#core;
    try {
      const signal = signalOf(options);
      const timeout = this.#timeoutOf(options);
      const outgoing = this.#prepare(message);
      outgoing.isRequest = !this.#host.replyTypes;
      outgoing.tid = core.requests.nextTid();
      core.outbox.add(outgoing);
      const reply = core.requests.wait(outgoing.tid, outgoing, timeout, signal);
      core.wake();
      return reply;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  async ping(options: RequestOptions = NO_OPTIONS): Promise<void> {
    const core = this.#core;
    const signal = signalOf(options);
    const timeout = this.#timeoutOf(options);
    this.#checkOpen();
    const tid = core.requests.nextTid();
    const answer = core.requests.wait(tid, undefined, timeout, signal);
    core.pings.add(tid);
    core.wake();
    await answer;
  }

  async flush(options: SendOptions = NO_OPTIONS): Promise<void> {
    const flushed = abortable(signalOf(options), (waiter) => this.#core.outbox.flush(waiter));
    this.#core.wake();
    await flushed;
  }

  disconnect(): void {
    const hint = 'Nothing to mend: the program asked for it.';
    this.#core.fault(new VerblineError('ERR_VERBLINE_INJECTED', 'The connection was broken on purpose', { hint }));
  }

  stats(): SessionStats {
    const { counts, outbox, requests } = this.#core;
    const { address, name, state, type } = this;
    const { queuedBytes, unacknowledgedBytes } = outbox;
    return { address, name, state, type, ...counts, queuedBytes, unacknowledgedBytes, pendingRequests: requests.size };
  }

  close(): Promise<void> {
    return this.closeWithin(milliseconds(this.#host.settings.ms_close_timeout));
  }

  closeWithin(timeout: number): Promise<void> {
    this.#closing ??= this.#close(timeout);
    return this.#closing;
  }

  destroy(): void {
    this.#core.end('close')?.destroy();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  announceState(change: StateChange): void {
    if (this.#giveUp && this.#isOutOfReach()) this.#giveUp();
    this.#later((messenger) => {
      publishState({ messenger, session: this, ...change });
      this.emit('state', change);
      messenger.emit('state', change, this);
    });
    if (change.state === 'closed') this.#later(() => this.emit('close'));
  }

  announceReset(error: Error): void {
    this.#later((messenger) => {
      publishReset({ messenger, session: this, error });
      this.emit('reset', error);
      messenger.emit('reset', error, this);
    });
  }

  announceDrop(drop: Drop): void {
    this.#later((messenger) => {
      publishDrop({ messenger, session: this, ...drop });
      const listeners = [this.emit('dropped', drop), messenger.emit('dropped', drop, this)];
      if (listeners.includes(true) || this.lossy) return;
      const message = `${messenger.name} dropped messages of a lossless session: ${drop.error.message}`;
      const hint = 'Listen for `dropped` to learn which, and call `flush` before closing.';
      this.#host.warn({ code: 'VERBLINE_MESSAGES_DROPPED', message, hint });
    });
  }

  /** Listeners run once the change is complete, so that they can call anything. */
  #later(emit: (messenger: Host['messenger']) => void): void {
    this.#host.announcer.add(() => emit(this.#host.messenger));
  }

  #timeoutOf({ timeout }: RequestOptions): number {
    return timeout === undefined ? this.#defaultTimeout : checkInteger('timeout', timeout, 1, MAX_TIMEOUT);
  }

  #checkOpen(): void {
    if (this.#core.state === 'closed') throw this.#core.lastError;
    if (!this.#closing) return;
    const hint = 'Call `connect` again for a new session.';
    throw new VerblineError('ERR_VERBLINE_SESSION_CLOSED', `The session with ${this.label} is closing`, { hint });
  }

  #prepare(message: OutgoingMessage): Outgoing {
    const outgoing = Outgoing.from(message);
    this.#checkOpen();
    const limit = this.#core.maxMessageSize;
    if (outgoing.size > limit) throw tooLargeError(outgoing.size, limit, 'the session');
    return outgoing;
  }

  #isOutOfReach(): boolean {
    const { state, lastError } = this.#core;
    const isRefused = (lastError as VerblineError | undefined)?.code === 'ECONNREFUSED';
    return state === 'closed' || state === 'standby' || isRefused;
  }

  async #close(timeout: number): Promise<void> {
    const core = this.#core;
    const deadline = performance.now() + timeout;
    // If a handler has called this, its reply is queued only once it returns.
    await QUEUED;
    if (!core.outbox.isEmpty && !this.#isOutOfReach()) {
      await waitAtMost(timeout, (done) => {
        this.#giveUp = done;
        this.flush().then(done, done);
      });
    }
    core.traffic?.acknowledgeNow();
    await core.end('close')?.close(Math.max(0, deadline - performance.now()));
    this.#host.announcer.flush();
  }
}
