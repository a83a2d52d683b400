import type { Duplex } from 'node:stream';
import { checkTimeout, signalOf } from '@verbline/core/util/arguments';
import { waitWhileMoving } from '@verbline/core/util/deadline';
import { ClosableEmitter } from '@verbline/core/util/emitter';
import { errorCode, ignore, VerblineError } from '@verbline/core/util/errors';
import { formatAddresses } from './address.js';
import type * as api from './api.js';
import { injectedError, sessionClosed, timeoutError, tooLargeError } from './errors.js';
import type { Setup } from './options.js';
import type { Dispatcher } from './rpc/dispatcher.js';
import { Inbound, type InboundOptions } from './rpc/inbound.js';
import type { SessionMachine } from './session/machine.js';
import { Outgoing, type Role } from './session/outgoing.js';
import { abortable } from './signals.js';
import { asBuffer } from './wire/memory.js';

const QUEUED = Promise.resolve();

type Timeouts = Pick<Setup, 'requestTimeout' | 'closeTimeout'>;

/** A session as its user sees it. It checks arguments, and closes in good order. */
export class SessionHandle extends ClosableEmitter<api.SessionEvents> implements api.Session {
  readonly address: string;
  readonly #machine: SessionMachine;
  readonly #inbound: Inbound;
  readonly #timeouts: Timeouts;
  readonly #messenger: api.Messenger;

  constructor(machine: SessionMachine, dispatcher: Dispatcher, setup: Timeouts & InboundOptions) {
    super();
    this.#machine = machine;
    this.#inbound = machine.receiver = new Inbound(machine, this, dispatcher, setup);
    this.#timeouts = setup;
    this.#messenger = dispatcher.events.messenger;
    this.address = formatAddresses(machine.peer.addresses);
  }

  get name(): string | undefined {
    return this.#machine.peer.name;
  }

  get state(): api.SessionState {
    return this.#machine.state;
  }

  get type(): string | undefined {
    return this.#machine.carrier?.connection.type;
  }

  get lossy(): boolean {
    return this.#machine.lossy;
  }

  get features(): bigint {
    return this.#machine.peer.features;
  }

  // Neither this nor `request` is async, which would cost each message a further promise.
  send(message: api.OutgoingMessage, options?: api.SendOptions): Promise<void> {
    const { outbox } = this.#machine;
    try {
      const signal = signalOf(options);
      const outgoing = this.#prepare('send', message);
      outbox.add(outgoing);
      if (outgoing.stage !== 'blocked') return QUEUED;
      const withdraw = (): unknown => outgoing.stage === 'blocked' && outbox.withdraw(outgoing);
      return abortable((sender) => Object.assign(outgoing, { sender }), signal, withdraw);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  request(message: Omit<api.OutgoingMessage, 'tid'>, options?: api.ReplyOptions): Promise<api.Message> {
    try {
      const signal = signalOf(options);
      const into = options?.into === undefined ? undefined : asBuffer('into', options.into);
      return this.#inbound.requests.send(this.#prepare('request', message), this.#timeoutOf(options), signal, into);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  async openStream(message: api.OutgoingMessage, options?: api.RequestOptions): Promise<Duplex> {
    return this.#inbound.streams.open(this.#prepare('request', message), this.#timeoutOf(options), signalOf(options));
  }

  async ping(options?: api.RequestOptions): Promise<void> {
    this.#checkOpen();
    await this.#inbound.requests.send(undefined, this.#timeoutOf(options), signalOf(options));
  }

  async flush(options?: api.SendOptions): Promise<void> {
    await abortable((waiter) => this.#machine.outbox.flush(waiter), signalOf(options));
  }

  disconnect(): void {
    this.#machine.fault(injectedError());
  }

  stats(): api.SessionStats {
    const { counts, outbox } = this.#machine;
    const { address, name, state, type } = this;
    const { queuedBytes, unacknowledgedBytes } = outbox;
    const waiting = { pendingRequests: this.#inbound.requests.pending.size, streams: this.#inbound.streams.size };
    return { address, name, state, type, ...counts, queuedBytes, unacknowledgedBytes, ...waiting };
  }

  destroy(): void {
    this.#machine.end('close');
  }

  #timeoutOf(options?: api.RequestOptions): number {
    const timeout = options?.timeout;
    return timeout === undefined ? this.#timeouts.requestTimeout : checkTimeout('timeout', timeout);
  }

  #checkOpen(): void {
    if (this.#machine.state === 'closed') throw this.#machine.lastError;
    if (this.isClosing) throw sessionClosed(this.#machine.peer.label, 'closing');
  }

  #prepare(role: Role, message: api.OutgoingMessage): Outgoing {
    const outgoing = Outgoing.from(role, message);
    this.#checkOpen();
    const limit = this.#machine.outbox.maxMessageSize;
    if (outgoing.size > limit) throw tooLargeError(outgoing.size, limit);
    return outgoing;
  }

  protected async shutDown(): Promise<void> {
    const machine = this.#machine;
    const { closeTimeout } = this.#timeouts;
    let isLossUnheard = false;
    machine.on('dropped', ({ messages }) => {
      const listeners = this.listenerCount('dropped') + this.#messenger.listenerCount('dropped');
      isLossUnheard ||= messages.length === 0 || listeners === 0;
    });
    // If a handler has called this, its reply is queued only once it returns.
    await QUEUED;
    const isDrained = await waitWhileMoving(this.#drain(), () => machine.outbox.progress, closeTimeout);
    const hint = 'Raise ms_close_timeout, or call `destroy` if the last messages do not matter.';
    const stall = timeoutError(`The peer took nothing for ${closeTimeout} ms`, hint, machine.lastError);
    const { carrier } = machine;
    isLossUnheard ||= this.#inbound.streams.ending().length > 0;
    machine.end('close', isDrained ? undefined : stall, isDrained);
    await carrier?.connection.close(closeTimeout);
    if (!isLossUnheard) return;
    const message = `Not all that was sent is known to have arrived. ${machine.lastError?.message}`;
    throw new VerblineError('ERR_VERBLINE_SESSION_CLOSED', message, { hint, cause: machine.lastError });
  }

  /** Resolves once the peer has all, with the rest of each stream that was ended, or is known to be out of reach. */
  #drain(): Promise<unknown> {
    const machine = this.#machine;
    const isGone = () => /closed|standby/.test(machine.state) || errorCode(machine.lastError) === 'ECONNREFUSED';
    const flush = (): Promise<void> => this.flush().catch(ignore);
    const ending = this.#inbound.streams.ending();
    const ends = ending.map((stream) => new Promise((resolve) => stream.on('finish', resolve).on('close', resolve)));
    const gone = new Promise((resolve) => (isGone() ? resolve(0) : machine.on('state', () => isGone() && resolve(0))));
    return Promise.race([gone, Promise.all([flush(), ...ends]).then(flush)]);
  }
}
