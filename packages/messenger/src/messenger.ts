import { type Listener, type Transport, VerblineError } from '@verbline/core';
import { checkKeys, checkTransport } from '@verbline/core/util/arguments';
import { waitWhileMoving } from '@verbline/core/util/deadline';
import { ClosableEmitter } from '@verbline/core/util/emitter';
import { closedError, ignore } from '@verbline/core/util/errors';
import { addressKey, formatAddresses, parseAddresses } from './address.js';
import type * as api from './api.js';
import { SessionAcceptor } from './connection/acceptor.js';
import { listenOnAll } from './connection/binding.js';
import { Dialer } from './connection/dialer.js';
import { Handshaker } from './connection/handshaker.js';
import { createTls, type Tls } from './connection/tls.js';
import type { CephDialect } from './dialect.js';
import { Events } from './events.js';
import { readOptions, type Setup } from './options.js';
import { type Policy, policyNamed } from './policy.js';
import { Dispatcher } from './rpc/dispatcher.js';
import { newCounts, SessionMachine } from './session/machine.js';
import { type LocalEntity, type PeerOptions, randomNonce, SessionPeer } from './session/peer.js';
import { SessionHandle } from './session-handle.js';
import { checkEntityName, checkEntityType, type EntityType, typeOf } from './wire/entity.js';
import type { EntityAddress } from './wire/entity-address.js';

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
  checkTransport(transport);
  const setup = readOptions(options, ceph);
  const tls = options.tls === undefined ? undefined : await createTls(options.tls);
  return new SessionMessenger(transport, setup, tls, options.onWarning);
}

function addCounts(total: api.TrafficCounts, { counts }: SessionMachine): api.TrafficCounts {
  for (const key of Object.keys(total) as (keyof api.TrafficCounts)[]) total[key] += counts[key];
  return total;
}

class SessionMessenger extends ClosableEmitter<api.MessengerEvents> implements api.Messenger {
  readonly name: string;
  readonly #transport: Transport;
  readonly #setup: Setup;
  readonly #local: LocalEntity;
  readonly #sessions = new Map<SessionMachine, SessionHandle>();
  /** A session may be found by several addresses, or by none. */
  readonly #byKey = new Map<string, SessionMachine>();
  readonly #closedCounts = newCounts();
  readonly #events: Events;
  readonly #dispatcher: Dispatcher;
  readonly #handshaker: Handshaker;
  readonly #acceptor: SessionAcceptor;
  #binding: Promise<Listener[]> | undefined;
  #ticker: NodeJS.Timeout | undefined;

  constructor(transport: Transport, setup: Setup, tls: Tls | undefined, onWarning: api.CommonOptions['onWarning']) {
    super();
    const { name, features, maxMessageSize, maxStreams } = setup;
    const identity = { name, features, usesTls: tls !== undefined, addresses: [], nonce: randomNonce() };
    const countWaits = (): number => [...this.#sessions.keys()].reduce((total, { waits }) => total + waits, 0);
    this.name = name;
    this.#transport = transport;
    this.#setup = setup;
    this.#local = { ...identity, types: transport.type.split(','), maxMessageSize, maxStreams, globalSeq: 0 };
    this.#events = new Events(this, onWarning);
    this.#dispatcher = new Dispatcher(this.#events, setup, countWaits);
    this.#handshaker = new Handshaker(transport, this.#local, tls, setup);
    this.#acceptor = new SessionAcceptor(this.#handshaker, {
      find: (key) => this.#byKey.get(key),
      create: (type, addresses) => this.#accept(type, addresses),
      refused: (refusal) => this.#events.refused(refusal),
    });
  }

  get address(): string | undefined {
    return this.#local.addresses.length > 0 ? formatAddresses(this.#local.addresses) : undefined;
  }

  async bind(options: api.BindOptions = {}): Promise<string> {
    if (this.isClosing) throw closedError('messenger');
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
    this.#acceptor.abandon();
    await Promise.all(listeners.map((listener) => listener.close()));
  }

  connect(address: string, options: api.SessionOptions = {}): api.Session {
    checkKeys("connect's options", options, ['name', 'peerType', 'policy', 'anonymous']);
    const addresses = parseAddresses(address);
    const name = options.name === undefined ? undefined : checkEntityName(options.name);
    const type = options.peerType === undefined ? name && typeOf(name) : checkEntityType('peerType', options.peerType);
    const policy = options.policy === undefined ? this.#setup.policyFor(type) : policyNamed(options.policy);
    if (this.isClosing) throw closedError('messenger');
    const key = addressKey(addresses);
    const existing = options.anonymous ? undefined : this.#byKey.get(key);
    const handle = existing && this.#sessions.get(existing);
    if (handle?.isClosing) handle.destroy();
    if (handle && handle.state !== 'closed') {
      if (name !== undefined) existing.peer.expect(name);
      existing.isWanted = true;
      return handle;
    }
    if (policy.server) {
      const message = `${this.name} has no session with ${key}, and a server's policy never dials`;
      const hint = "Pass a client's or a peer's policy to `connect`, such as { policy: 'lossless_client' }.";
      throw new VerblineError('ERR_VERBLINE_POLICY', message, { hint });
    }
    const { anonymous } = options;
    const [session, made] = this.#create(policy, { addresses, name, type: name ? typeOf(name) : type, anonymous });
    session.isOurs = session.isWanted = true;
    if (!anonymous) session.peer.claim(key);
    session.dialer.start();
    return made;
  }

  handle(type: number, handler: api.Handler, options: api.HandlerOptions = {}): () => void {
    checkKeys("handle's options", options, ['borrow']);
    return this.#dispatcher.messages.add(type, handler, options.borrow);
  }

  handleStream(type: number, handler: api.StreamHandler): () => void {
    return this.#dispatcher.streams.add(type, handler);
  }

  sessions(): api.Session[] {
    return [...this.#sessions.values()];
  }

  stats(): api.MessengerStats {
    const { throttle, budget } = this.#dispatcher;
    return {
      name: this.name,
      address: this.address,
      ...[...this.#sessions.keys()].reduce(addCounts, { ...this.#closedCounts }),
      refused: this.#events.refusals,
      dispatchBytes: throttle.held,
      unreadBytes: budget.held,
      throttleStalls: throttle.stalls,
      sessions: this.sessions().map((session) => session.stats()),
      transport: this.#transport.stats(),
    };
  }

  #create(policy: Policy, peer: PeerOptions): [SessionMachine, SessionHandle] {
    const machine = new SessionMachine(this.#setup, policy, new SessionPeer(this.#local, peer));
    const session = new SessionHandle(machine, this.#dispatcher, this.#setup);
    const keys: string[] = [];
    machine.dialer = new Dialer(machine, this.#handshaker);
    machine.peer.claim = (key) => {
      if (!this.#byKey.has(key) && keys.push(key)) this.#byKey.set(key, machine);
      return this.#byKey.get(key) === machine;
    };
    machine.on('close', () => {
      for (const key of keys) this.#byKey.delete(key);
      this.#sessions.delete(machine);
      addCounts(this.#closedCounts, machine);
    });
    this.#sessions.set(machine, session);
    this.#events.relay(machine, session);
    this.#ticker ??= this.#events.context(() => this.#startTicking());
    return [machine, session];
  }

  #accept(type: EntityType, addresses: EntityAddress[]): SessionMachine {
    const [session, handle] = this.#create(this.#setup.policyFor(type), { addresses });
    if (session.policy.registered) session.peer.claim(addressKey(addresses));
    this.#events.add(() => this.emit('session', handle));
    return session;
  }

  async #listen(options: api.BindOptions): Promise<Listener[]> {
    const listen = (host: string | undefined): Promise<Listener> => this.#handshaker.listen(host, options.port);
    const { hosts, listeners, addresses } = await listenOnAll(options, listen);
    this.#local.addresses = addresses;
    let working = listeners.length;
    for (const [rank, listener] of listeners.entries()) {
      listener.on('connection', (socket) => void this.#acceptor.accept(socket, rank));
      listener.on('error', (error) => {
        const message = `${this.name} no longer listens on ${hosts[rank]}: ${error.message}`;
        if (--working > 0) return this.#events.warn('VERBLINE_FALLBACK', message, 'Repair it, and bind again.');
        void this.unbind();
        this.#events.context(() => this.emit('error', error));
      });
    }
    return listeners;
  }

  /** One timer watches every session. */
  #startTicking(): NodeJS.Timeout {
    const { pathTimeout, idleTimeout, closeTimeout } = this.#setup;
    const timeouts = [pathTimeout, idleTimeout, 2 * closeTimeout].filter(Boolean);
    const tick = Math.min(LONGEST_TICK, ...timeouts.map((timeout) => Math.ceil(timeout / TICKS_PER_TIMEOUT)));
    return setInterval(() => {
      for (const session of [...this.#sessions.keys()]) session.tick(tick);
    }, tick).unref();
  }

  protected async shutDown(): Promise<void> {
    const dispatcher = this.#dispatcher;
    await this.unbind();
    // Only the calls that are here already count as progress, or a busy peer could keep it open.
    await waitWhileMoving(dispatcher.whenIdle(), () => dispatcher.progress, this.#setup.closeTimeout);
    const outcomes = await Promise.allSettled(this.sessions().map((session) => session.close()));
    clearInterval(this.#ticker);
    const message = `${this.name} closed while ${dispatcher.unfinished} of its handlers had yet to finish`;
    const hint = 'Raise ms_close_timeout, or let handlers stop when `request.signal` aborts.';
    if (dispatcher.unfinished > 0) this.#events.warn('VERBLINE_HANDLER_FAILED', message, hint);
    this.#events.add(() => this.emit('close'));
    this.#events.flush();
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }
}
