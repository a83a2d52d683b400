import { type Listener, type Transport, VerblineError } from '@verbline/core';
import { closedError, Emitter, invalidArgument, waitAtMost, warningSink } from '@verbline/core/internal';
import { addressKey, formatAddresses, parseAddresses } from './address.js';
import { Announcer } from './announcer.js';
import type {
  BindOptions,
  Handler,
  Messenger,
  MessengerEvents,
  MessengerOptions,
  MessengerStats,
  Session,
  SessionOptions,
} from './api.js';
import { planBinding } from './binding.js';
import { Directory } from './directory.js';
import { Dispatcher } from './dispatcher.js';
import { ignore } from './errors.js';
import { addCounts, type Host } from './host.js';
import { Incoming } from './incoming.js';
import { checkEntityType, checkKeys, milliseconds, readOptions, type Setup } from './options.js';
import { SessionCore } from './session/core.js';
import { drawNonce } from './session/peer.js';
import { policyNamed } from './session/policy.js';
import { Throttle } from './throttle.js';
import { Tls } from './tls.js';
import type { Authentication } from './wire/auth.js';
import { formatEntityName, parseEntityName } from './wire/entity.js';
import { wrongPeer } from './wire/handshake.js';

const LONGEST_TICK = 500;
const TICKS_PER_TIMEOUT = 8;

/** Makes a messenger on any transport. It opens nothing until `bind` or `connect`. */
export function createMessenger(transport: Transport, options: MessengerOptions): Promise<Messenger> {
  return openMessenger(transport, options, {});
}

/** As `createMessenger`, with other authentication than none. */
export async function openMessenger(
  transport: Transport,
  options: MessengerOptions,
  authentication: Authentication,
  replyTypes?: number[],
): Promise<Messenger> {
  if (typeof transport?.connect !== 'function' || typeof transport.type !== 'string') {
    throw invalidArgument('transport', 'a Transport, such as `await createTransport()` or `stack.cluster`', transport);
  }
  const setup = readOptions(options);
  const tls = options.tls === undefined ? undefined : await Tls.create(options.tls);
  return new SessionMessenger({
    ...setup,
    transport,
    tls,
    authentication,
    replyTypes,
    warn: warningSink(options.onWarning),
  });
}

class SessionMessenger extends Emitter<MessengerEvents> implements Messenger {
  readonly name: string;
  readonly #host: Host;
  readonly #incoming: Incoming;
  #binding: Promise<Listener> | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  constructor(parts: Setup & Pick<Host, 'transport' | 'tls' | 'authentication' | 'replyTypes' | 'warn'>) {
    super();
    this.name = formatEntityName(parts.name);
    const directory = new Directory();
    const throttle = new Throttle({
      limit: parts.settings.ms_dispatch_throttle_bytes,
      overdraft: parts.settings.ms_dispatch_overdraft_bytes,
      countWaits: () => directory.all().reduce((total, session) => total + session.waits, 0),
    });
    this.#host = {
      ...parts,
      messenger: this,
      directory,
      throttle,
      dispatcher: new Dispatcher({ messenger: this, throttle, warn: parts.warn }),
      announcer: new Announcer(),
      addresses: [],
      nonce: drawNonce(),
      globalSeq: 0,
      lastGlobalId: 0n,
    };
    this.#incoming = new Incoming(this.#host);
  }

  get address(): string | undefined {
    return this.#host.addresses.length > 0 ? formatAddresses(this.#host.addresses) : undefined;
  }

  async bind(options: BindOptions = {}): Promise<string> {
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
    this.#host.addresses = [];
    this.#incoming.abandonAll();
    await listener.close();
  }

  connect(address: string, options: SessionOptions = {}): Session {
    checkKeys("connect's options", options, ['name', 'peerType', 'policy', 'anonymous']);
    const host = this.#host;
    const addresses = parseAddresses(address);
    const name = options.name === undefined ? undefined : parseEntityName(options.name);
    const type = options.peerType === undefined ? name?.type : checkEntityType('peerType', options.peerType);
    const policy = options.policy === undefined ? host.policyFor(type) : policyNamed(options.policy);
    if (this.#closing) throw closedError('messenger');
    const key = addressKey(addresses);
    const existing = options.anonymous ? undefined : host.directory.find(key);
    if (existing?.face.isClosing) existing.face.destroy();
    else if (existing) return this.#checkName(existing, options.name);
    if (policy.server) {
      const message = `${this.name} has no session with ${key}, and a server's policy never dials`;
      const hint = "Pass a client's or a peer's policy to `connect`, such as { policy: 'lossless_client' }.";
      throw new VerblineError('ERR_VERBLINE_POLICY', message, { hint });
    }
    const session = new SessionCore(host, policy, { addresses, name, type, anonymous: options.anonymous });
    session.isOurs = true;
    if (!options.anonymous) host.directory.claim(key, session);
    this.#startTicking();
    session.dialer.start();
    return session.face;
  }

  handle(type: number, handler: Handler): () => void {
    return this.#host.dispatcher.handle(type, handler);
  }

  sessions(): Session[] {
    return this.#host.directory.all().map(({ face }) => face);
  }

  stats(): MessengerStats {
    const { directory, throttle, transport } = this.#host;
    const counts = { ...directory.closedCounts };
    for (const session of directory.all()) addCounts(counts, session.counts);
    return {
      name: this.name,
      address: this.address,
      ...counts,
      refused: this.#incoming.refused,
      dispatchBytes: throttle.held,
      throttleStalls: throttle.stalls,
      sessions: this.sessions().map((session) => session.stats()),
      transport: transport.stats(),
    };
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #checkName(session: SessionCore, expected: string | undefined): Session {
    const { name } = session.peer;
    if (expected !== undefined && name !== undefined && name !== expected) throw wrongPeer(name, expected);
    if (expected !== undefined) session.peer.expect(expected);
    return session.face;
  }

  async #listen(options: BindOptions): Promise<Listener> {
    const announce = planBinding(options);
    const listener = await this.#host.transport.listen({ host: options.host, port: options.port });
    try {
      this.#host.addresses = announce(listener.addresses(), listener.address().port);
    } catch (error) {
      await listener.close();
      throw error;
    }
    this.#startTicking();
    listener.on('connection', (connection) => void this.#incoming.accept(connection));
    return listener.on('error', (error) => {
      void this.unbind();
      this.emit('error', error);
    });
  }

  /** One timer watches every session. */
  #startTicking(): void {
    const { settings, directory } = this.#host;
    const timeouts = [settings.ms_path_timeout, settings.ms_connection_idle_timeout].filter((seconds) => seconds > 0);
    const tick = Math.min(LONGEST_TICK, ...timeouts.map((seconds) => milliseconds(seconds / TICKS_PER_TIMEOUT)));
    this.#ticker ??= setInterval(() => {
      for (const session of directory.all()) session.tick(tick);
    }, tick).unref();
  }

  async #close(): Promise<void> {
    const { settings, dispatcher, directory, announcer } = this.#host;
    const timeout = milliseconds(settings.ms_close_timeout);
    const deadline = performance.now() + timeout;
    await this.unbind();
    await waitAtMost(timeout, (done) => dispatcher.whenIdle(done));
    const left = Math.max(0, deadline - performance.now());
    await Promise.all(directory.all().map(({ face }) => face.closeWithin(left)));
    clearInterval(this.#ticker);
    announcer.add(() => this.emit('close'));
    announcer.flush();
  }
}
