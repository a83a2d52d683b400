import { type Listener, type Transport, VerblineError, type Warning } from '@verbline/core';
import { closedError, Emitter, invalidArgument, warningSink } from '@verbline/core/internal';
import { addressKey, formatAddresses, parseAddresses } from './address.js';
import type * as api from './api.js';
import { SessionAcceptor } from './connection/acceptor.js';
import { planBinding } from './connection/binding.js';
import { Dialer, type DialerOptions } from './connection/dialer.js';
import { Handshaker } from './connection/handshaker.js';
import { Tls } from './connection/tls.js';
import { EventQueue } from './context.js';
import { relayEvents, reportRefusal } from './diagnostics.js';
import type { CephDialect } from './dialect.js';
import { ignore } from './errors.js';
import { checkEncryption, checkKeys, milliseconds, readOptions, type Setup } from './options.js';
import { waitWhileMoving } from './patience.js';
import { type Policy, policyNamed } from './policy.js';
import { InjectedDelay } from './rpc/delay.js';
import { Dispatcher } from './rpc/dispatcher.js';
import { Inbound } from './rpc/inbound.js';
import { Requests } from './rpc/requests.js';
import { Streams } from './rpc/streams.js';
import { Throttle } from './rpc/throttle.js';
import { SessionMachine } from './session/machine.js';
import { type LocalEntity, type PeerOptions, randomNonce, SessionPeer } from './session/peer.js';
import { SessionTable } from './session/table.js';
import { SessionHandle } from './session-handle.js';
import { checkEntityType, type EntityType, formatEntityName, parseEntityName } from './wire/entity.js';
import type { EntityAddress } from './wire/entity-address.js';
import { wrongPeer } from './wire/handshake.js';

const LONGEST_TICK = 500;
const TICKS_PER_TIMEOUT = 8;

/** Makes a messenger on any transport. It opens nothing until `bind` or `connect`. */
export function createMessenger(transport: Transport, options: api.MessengerOptions): Promise<api.Messenger> {
  return openMessenger(transport, options);
}

/** As `createMessenger`, and with `ceph` for peers that are Ceph's own daemons. */
export async function openMessenger(
  transport: Transport,
  options: api.MessengerOptions,
  ceph?: CephDialect,
): Promise<api.Messenger> {
  if (typeof transport?.connect !== 'function' || typeof transport.type !== 'string') {
    throw invalidArgument('transport', 'a Transport, such as `await createTransport()` or `stack.cluster`', transport);
  }
  const setup = readOptions(options);
  const tls = options.tls === undefined ? undefined : await Tls.create(options.tls);
  if (!tls && !ceph) checkEncryption(setup);
  return new SessionMessenger(transport, setup, tls, ceph, warningSink(options.onWarning));
}

class SessionMessenger extends Emitter<api.MessengerEvents> implements api.Messenger {
  readonly name: string;
  readonly #transport: Transport;
  readonly #setup: Setup;
  readonly #ceph: CephDialect | undefined;
  readonly #warn: (warning: Warning) => void;
  readonly #local: LocalEntity;
  readonly #table = new SessionTable();
  readonly #handles = new WeakMap<SessionMachine, SessionHandle>();
  readonly #events = new EventQueue();
  readonly #dispatcher: Dispatcher;
  readonly #dialerOptions: DialerOptions;
  readonly #acceptor: SessionAcceptor;
  #refused = 0;
  #binding: Promise<Listener[]> | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  constructor(
    transport: Transport,
    setup: Setup,
    tls: Tls | undefined,
    ceph: CephDialect | undefined,
    warn: (warning: Warning) => void,
  ) {
    super();
    const { name, features, settings } = setup;
    const { context } = this.#events;
    const { ms_max_message_size: maxMessageSize, ms_max_streams: maxStreams } = settings;
    const identity = { name, features, usesTls: tls !== undefined, addresses: [], nonce: randomNonce() };
    const local = { ...identity, maxMessageSize, maxStreams, globalSeq: 0 };
    this.name = formatEntityName(name);
    this.#transport = transport;
    this.#setup = setup;
    this.#ceph = ceph;
    this.#warn = (warning) => context(warn, warning);
    this.#local = local;
    const countWaits = (): number => this.#table.all().reduce((total, session) => total + session.waits, 0);
    const throttle = new Throttle(
      settings.ms_dispatch_throttle_bytes,
      settings.ms_dispatch_overdraft_bytes,
      countWaits,
    );
    this.#dispatcher = new Dispatcher(this, this.#events, throttle, this.#warn);
    const handshaker = new Handshaker(transport, local, {
      tls,
      authenticate: ceph?.authenticate,
      allowsZeroCrc: ceph?.crcData === false,
      readyTimeout: milliseconds(settings.ms_connection_ready_timeout),
      failureOdds: settings.ms_inject_socket_failures,
      injectedDelay: settings.ms_inject_internal_delays * 1000,
    });
    const limits = {
      replayBytes: settings.ms_replay_buffer_bytes,
      idleTimeout: milliseconds(settings.ms_connection_idle_timeout),
      pathTimeout: milliseconds(settings.ms_path_timeout),
    };
    this.#dialerOptions = {
      handshaker,
      table: this.#table,
      context,
      limits,
      initialBackoff: settings.ms_initial_backoff * 1000,
      maxBackoff: settings.ms_max_backoff * 1000,
      failbackDelay: milliseconds(settings.ms_failback_delay),
    };
    this.#acceptor = new SessionAcceptor({
      local,
      handshaker,
      limits,
      find: (key) => this.#table.find(key),
      create: (type, addresses) => this.#accept(type, addresses),
      refused: (refusal) => {
        this.#refused++;
        this.#events.add(() => reportRefusal(this, refusal, warn));
      },
    });
  }

  get address(): string | undefined {
    return this.#local.addresses.length > 0 ? formatAddresses(this.#local.addresses) : undefined;
  }

  async bind(options: api.BindOptions = {}): Promise<string> {
    if (this.#closing) throw closedError('messenger');
    if (this.#binding) {
      const hint = 'Call `unbind` first, or give one `bind` several hosts.';
      throw new VerblineError('ERR_VERBLINE_BOUND', `${this.name} is bound already`, { hint });
    }
    const binding = this.#events.context(() => this.#listen(options));
    this.#binding = binding;
    try {
      await binding;
    } catch (error) {
      if (this.#binding === binding) this.#binding = undefined;
      throw error;
    }
    if (this.#binding !== binding) throw closedError('messenger');
    return this.address as string;
  }

  async unbind(): Promise<void> {
    const binding = this.#binding;
    this.#binding = undefined;
    const listeners = await binding?.catch(ignore);
    if (!listeners) return;
    this.#local.addresses = [];
    this.#acceptor.abandonAll();
    await Promise.all(listeners.map((listener) => listener.close()));
  }

  connect(address: string, options: api.SessionOptions = {}): api.Session {
    checkKeys("connect's options", options, ['name', 'peerType', 'policy', 'anonymous']);
    const addresses = parseAddresses(address);
    const name = options.name === undefined ? undefined : parseEntityName(options.name);
    const type = options.peerType === undefined ? name?.type : checkEntityType('peerType', options.peerType);
    const policy = options.policy === undefined ? this.#setup.policyFor(type) : policyNamed(options.policy);
    if (this.#closing) throw closedError('messenger');
    const key = addressKey(addresses);
    const existing = options.anonymous ? undefined : this.#table.find(key);
    if (existing && this.#handleOf(existing).isClosing) existing.end('close');
    else if (existing) return this.#checkName(existing, options.name);
    if (policy.server) {
      const message = `${this.name} has no session with ${key}, and a server's policy never dials`;
      const hint = "Pass a client's or a peer's policy to `connect`, such as { policy: 'lossless_client' }.";
      throw new VerblineError('ERR_VERBLINE_POLICY', message, { hint });
    }
    const session = this.#create(policy, { addresses, name, type, anonymous: options.anonymous });
    session.isOurs = session.isWanted = true;
    if (!options.anonymous) this.#table.claim(key, session);
    session.dialer.start();
    return this.#handleOf(session);
  }

  handle(type: number, handler: api.Handler, options: api.HandlerOptions = {}): () => void {
    checkKeys("handle's options", options, ['borrow']);
    return this.#dispatcher.messages.add(type, handler, options.borrow);
  }

  handleStream(type: number, handler: api.StreamHandler): () => void {
    return this.#dispatcher.streams.add(type, handler);
  }

  sessions(): api.Session[] {
    return this.#table.all().map((session) => this.#handleOf(session));
  }

  stats(): api.MessengerStats {
    const { throttle, budget } = this.#dispatcher;
    return {
      name: this.name,
      address: this.address,
      ...this.#table.counts(),
      refused: this.#refused,
      dispatchBytes: throttle.held,
      unreadBytes: budget.held,
      throttleStalls: throttle.stalls,
      sessions: this.sessions().map((session) => session.stats()),
      transport: this.#transport.stats(),
    };
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #handleOf(session: SessionMachine): SessionHandle {
    return this.#handles.get(session) as SessionHandle;
  }

  #create(policy: Policy, peer: PeerOptions): SessionMachine {
    const { settings, delayedTypes } = this.#setup;
    const { handshaker, limits } = this.#dialerOptions;
    const own = { types: handshaker.types, queueBytes: settings.ms_send_queue_bytes, idleTimeout: limits.idleTimeout };
    const timeouts = {
      request: milliseconds(settings.ms_request_timeout),
      close: milliseconds(settings.ms_close_timeout),
    };
    const machine = new SessionMachine(own, policy, new SessionPeer(this.#local, peer));
    const requests = new Requests(machine, this.#ceph?.replyTypes);
    const streams = new Streams(machine, requests, this.#dispatcher, settings.ms_stream_window_bytes);
    const session = new SessionHandle(machine, requests, streams, timeouts, this);
    this.#table.add(machine);
    this.#handles.set(machine, session);
    relayEvents(machine, { messenger: this, session }, this.#events, this.#warn);
    const inbound = new Inbound(machine, session, requests, streams, this.#dispatcher);
    machine.dialer = new Dialer(machine, this.#dialerOptions);
    machine.receiver = inbound;
    machine.on('state', () => {
      if (delayedTypes.includes(machine.peer.lastType ?? '')) inbound.delay ??= new InjectedDelay(settings);
    });
    this.#ticker ??= this.#events.context(() => this.#startTicking());
    return machine;
  }

  #accept(type: EntityType, addresses: EntityAddress[]): SessionMachine {
    const session = this.#create(this.#setup.policyFor(type), { addresses });
    if (session.policy.registered) this.#table.claim(addressKey(addresses), session);
    this.#events.add(() => this.emit('session', this.#handleOf(session)));
    return session;
  }

  #checkName(session: SessionMachine, expected: string | undefined): api.Session {
    const { name } = session.peer;
    if (expected !== undefined && name !== undefined && name !== expected) throw wrongPeer(name, expected);
    if (expected !== undefined) session.peer.expect(expected);
    session.isWanted = true;
    return this.#handleOf(session);
  }

  async #listen(options: api.BindOptions): Promise<Listener[]> {
    const { hosts, announce } = planBinding(options);
    const listeners: Listener[] = [];
    try {
      for (const host of hosts) listeners.push(await this.#dialerOptions.handshaker.listen(host, options.port));
      this.#local.addresses = announce(listeners);
    } catch (error) {
      await Promise.all(listeners.map((listener) => listener.close()));
      throw error;
    }
    let working = listeners.length;
    for (const [rank, listener] of listeners.entries()) {
      listener.on('connection', (socket) => void this.#acceptor.accept(socket, rank));
      listener.on('error', (error) => {
        const message = `${this.name} no longer listens on ${hosts[rank]}: ${error.message}`;
        if (--working > 0)
          return this.#warn({ code: 'VERBLINE_FALLBACK', message, hint: 'Repair it, and bind again.' });
        void this.unbind();
        this.#events.context(() => this.emit('error', error));
      });
    }
    return listeners;
  }

  /** One timer watches every session. */
  #startTicking(): NodeJS.Timeout {
    const { pathTimeout, idleTimeout } = this.#dialerOptions.limits;
    const timeouts = [pathTimeout, idleTimeout, milliseconds(this.#setup.settings.ms_close_timeout) * 2].filter(
      Boolean,
    );
    const tick = Math.min(LONGEST_TICK, ...timeouts.map((timeout) => Math.ceil(timeout / TICKS_PER_TIMEOUT)));
    return setInterval(() => {
      for (const session of this.#table.all()) session.tick(tick);
    }, tick).unref();
  }

  async #close(): Promise<void> {
    const dispatcher = this.#dispatcher;
    await this.unbind();
    // Only the calls that are here already count as progress, or a busy peer could keep it open.
    const { received } = dispatcher;
    let finished = 0;
    await waitWhileMoving(
      milliseconds(this.#setup.settings.ms_close_timeout),
      () => finished,
      (done) => {
        dispatcher.onFinished = (order) => {
          if (order <= received) finished++;
          if (dispatcher.unfinished === 0) done();
        };
        if (dispatcher.unfinished === 0) done();
      },
    );
    const outcomes = await Promise.allSettled(this.sessions().map((session) => session.close()));
    clearInterval(this.#ticker);
    if (dispatcher.unfinished > 0) dispatcher.warnOfUnfinished();
    this.#events.add(() => this.emit('close'));
    this.#events.flush();
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }
}
