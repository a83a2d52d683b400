import { type Listener, type Transport, VerblineError, type Warning } from '@verbline/core';
import { closedError, Emitter, invalidArgument, waitAtMost, warningSink } from '@verbline/core/internal';
import { addressKey, formatAddresses, parseAddresses } from './address.js';
import type * as api from './api.js';
import { SessionAcceptor } from './connection/acceptor.js';
import { planBinding } from './connection/binding.js';
import { Dialer } from './connection/dialer.js';
import { Handshaker } from './connection/handshaker.js';
import { Tls } from './connection/tls.js';
import { relayEvents, reportRefusal } from './diagnostics.js';
import type { CephDialect } from './dialect.js';
import { ignore } from './errors.js';
import { EventQueue } from './event-queue.js';
import { checkEntityType, checkKeys, milliseconds, readOptions, type Settings, type Setup } from './options.js';
import { type Policy, policyNamed } from './policy.js';
import { Dispatcher } from './rpc/dispatcher.js';
import { Inbound } from './rpc/inbound.js';
import { Requests } from './rpc/requests.js';
import { Streams } from './rpc/streams.js';
import { Throttle } from './rpc/throttle.js';
import { addCounts } from './session/counts.js';
import { SessionMachine } from './session/machine.js';
import { type LocalEntity, type PeerOptions, randomNonce, SessionPeer } from './session/peer.js';
import { SessionTable } from './session/table.js';
import { SessionHandle } from './session-handle.js';
import { type EntityType, formatEntityName, parseEntityName } from './wire/entity.js';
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
  return new SessionMessenger(transport, setup, tls, ceph, warningSink(options.onWarning));
}

class SessionMessenger extends Emitter<api.MessengerEvents> implements api.Messenger {
  readonly name: string;
  readonly #transport: Transport;
  readonly #settings: Settings;
  readonly #policyFor: Setup['policyFor'];
  readonly #ceph: CephDialect | undefined;
  readonly #warn: (warning: Warning) => void;
  readonly #local: LocalEntity;
  readonly #table = new SessionTable();
  readonly #handles = new WeakMap<SessionMachine, SessionHandle>();
  readonly #events = new EventQueue();
  readonly #throttle: Throttle;
  readonly #dispatcher: Dispatcher;
  readonly #handshaker: Handshaker;
  readonly #acceptor: SessionAcceptor;
  #refused = 0;
  #binding: Promise<Listener> | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  constructor(
    transport: Transport,
    { name, features, settings, policyFor }: Setup,
    tls: Tls | undefined,
    ceph: CephDialect | undefined,
    warn: (warning: Warning) => void,
  ) {
    super();
    this.name = formatEntityName(name);
    this.#transport = transport;
    this.#settings = settings;
    this.#policyFor = policyFor;
    this.#ceph = ceph;
    this.#warn = warn;
    this.#local = { name, features, usesTls: tls !== undefined, addresses: [], nonce: randomNonce(), globalSeq: 0 };
    this.#throttle = new Throttle({
      limit: settings.ms_dispatch_throttle_bytes,
      overdraft: settings.ms_dispatch_overdraft_bytes,
      countWaits: () => this.#table.all().reduce((total, session) => total + session.waits, 0),
    });
    this.#dispatcher = new Dispatcher(this, this.#events, warn);
    this.#handshaker = new Handshaker(transport, settings, this.#local, ceph, tls);
    this.#acceptor = new SessionAcceptor(this.#local, this.#handshaker, settings, {
      find: (key) => this.#table.find(key),
      create: (type, addresses) => this.#accept(type, addresses),
      refused: (refusal) => {
        this.#refused++;
        this.#events.add(() => reportRefusal(this, refusal));
      },
    });
  }

  get address(): string | undefined {
    return this.#local.addresses.length > 0 ? formatAddresses(this.#local.addresses) : undefined;
  }

  async bind(options: api.BindOptions = {}): Promise<string> {
    if (this.#closing) throw closedError('messenger');
    if (this.#binding) {
      const hint = 'Call `unbind` first, or create a messenger for each address.';
      throw new VerblineError('ERR_VERBLINE_BOUND', `${this.name} is bound already`, { hint });
    }
    const binding = this.#listen(options);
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
    const listener = await binding?.catch(ignore);
    if (!listener) return;
    this.#local.addresses = [];
    this.#acceptor.abandonAll();
    await listener.close();
  }

  connect(address: string, options: api.SessionOptions = {}): api.Session {
    checkKeys("connect's options", options, ['name', 'peerType', 'policy', 'anonymous']);
    const addresses = parseAddresses(address);
    const name = options.name === undefined ? undefined : parseEntityName(options.name);
    const type = options.peerType === undefined ? name?.type : checkEntityType('peerType', options.peerType);
    const policy = options.policy === undefined ? this.#policyFor(type) : policyNamed(options.policy);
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
    this.#startTicking();
    session.dialer.start();
    return this.#handleOf(session);
  }

  handle(type: number, handler: api.Handler): () => void {
    return this.#dispatcher.messages.add(type, handler);
  }

  handleStream(type: number, handler: api.StreamHandler): () => void {
    return this.#dispatcher.streams.add(type, handler);
  }

  sessions(): api.Session[] {
    return this.#table.all().map((session) => this.#handleOf(session));
  }

  stats(): api.MessengerStats {
    const throttle = this.#throttle;
    const counts = { ...this.#table.closedCounts };
    for (const session of this.#table.all()) addCounts(counts, session.counts);
    return {
      name: this.name,
      address: this.address,
      ...counts,
      refused: this.#refused,
      dispatchBytes: throttle.held,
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
    const settings = this.#settings;
    const machine = new SessionMachine(settings, this.#handshaker.types, policy, new SessionPeer(this.#local, peer));
    const requests = new Requests(machine, this.#ceph?.replyTypes);
    const streams = new Streams(machine, requests, settings);
    const session = new SessionHandle(machine, requests, streams, settings);
    this.#table.add(machine);
    this.#handles.set(machine, session);
    relayEvents(machine, { messenger: this, session }, this.#events, this.#warn);
    machine.dialer = new Dialer(machine, this.#table, this.#handshaker, settings);
    machine.receiver = new Inbound(machine, session, requests, streams, this.#dispatcher, this.#throttle, settings);
    return machine;
  }

  #accept(type: EntityType, addresses: EntityAddress[]): SessionMachine {
    const session = this.#create(this.#policyFor(type), { addresses });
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

  async #listen(options: api.BindOptions): Promise<Listener> {
    const announce = planBinding(options);
    const listener = await this.#handshaker.listen(options);
    try {
      this.#local.addresses = announce(listener.addresses(), listener.address().port);
    } catch (error) {
      await listener.close();
      throw error;
    }
    this.#startTicking();
    listener.on('connection', (connection) => void this.#acceptor.accept(connection));
    return listener.on('error', (error) => {
      void this.unbind();
      this.emit('error', error);
    });
  }

  /** One timer watches every session. */
  #startTicking(): void {
    const settings = this.#settings;
    const timeouts = [settings.ms_path_timeout, settings.ms_connection_idle_timeout].filter((seconds) => seconds > 0);
    const tick = Math.min(LONGEST_TICK, ...timeouts.map((seconds) => milliseconds(seconds / TICKS_PER_TIMEOUT)));
    this.#ticker ??= setInterval(() => {
      for (const session of this.#table.all()) session.tick(tick);
    }, tick).unref();
  }

  async #close(): Promise<void> {
    const timeout = milliseconds(this.#settings.ms_close_timeout);
    const deadline = performance.now() + timeout;
    await this.unbind();
    await waitAtMost(timeout, (done) => this.#dispatcher.whenIdle(done));
    const left = Math.max(0, deadline - performance.now());
    await Promise.all(this.#table.all().map((session) => this.#handleOf(session).closeWithin(left)));
    clearInterval(this.#ticker);
    this.#events.add(() => this.emit('close'));
    this.#events.flush();
  }
}
