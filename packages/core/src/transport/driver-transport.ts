import { errorMonitor } from 'node:events';
import { getDefaultAutoSelectFamilyAttemptTimeout } from 'node:net';
import type { Connection, DialOptions, Listener, ListenOptions, Transport, TransportAddress } from '../api/contract.js';
import type { TransportStats } from '../api/stats.js';
import type { Acceptor, ConnectRequest, Driver } from '../backend/backend.js';
import type { OneSidedListen } from '../backend/one-sided.js';
import type { FromList, Member } from '../move/contract.js';
import { useOnRead } from '../socket/onread.js';
import { formatAddress, LOOPBACK, remoteOf } from '../util/address.js';
import { checkOnRead, checkPort, hostIn, invalidArgument } from '../util/arguments.js';
import { Closable } from '../util/closable.js';
import { startDeadlineInSteps, startSetupDeadline, untilAborted } from '../util/deadline.js';
import { diagnostic } from '../util/diagnostics.js';
import { abortError, addHint, closedError, ignore, OtherHostError, socketError } from '../util/errors.js';
import { BACKING, type Backing, DEFAULT_SETTINGS } from './allocate.js';
import { isClusterWorker, joinCluster } from './cluster.js';
import { checkDial, type Dial, type DialTarget, noCommonType } from './dial.js';
import { flushAndClose } from './flush.js';
import { QueueingListener } from './listener.js';
import { dialFirst, resolveHost } from './resolve.js';

function peerOf(connection: Connection): string {
  return `${connection.type} ${formatAddress(remoteOf(connection))}`;
}

const publishListen = diagnostic<TransportAddress>('listener:open', (at) => `${at.type} ${formatAddress(at)}`);
const publishOpen = diagnostic<{ connection: Connection; direction: 'accepted' | 'dialled' }>(
  'connection:open',
  ({ connection, direction }) => `${direction} ${peerOf(connection)}`,
);
const publishClose = diagnostic<{ connection: Connection; error: Error | undefined }>(
  'connection:close',
  ({ connection, error }) => `${peerOf(connection)} ${error?.message ?? 'cleanly'}`,
);
const publishDialError = diagnostic<TransportAddress & { error: Error }>(
  'connect:error',
  ({ type, error }) => `${type} ${error.message}`,
);

const NO_TOTALS = { accepted: 0, dialled: 0, failedDials: 0, bytesRead: 0, bytesWritten: 0 };
type Totals = typeof NO_TOTALS;
const TOTALS = Object.keys(NO_TOTALS) as (keyof Totals)[];

const inUse = new Set<Transport>();

/** The transports of this thread that have a listener or a connection open. */
export function transportsInUse(): Transport[] {
  return [...inUse];
}

/** Makes a `Transport` of a backend's driver, and so holds the rules that all backends share. */
export class DriverTransport extends Closable implements Transport {
  readonly type: string;
  readonly [BACKING]: Backing;
  readonly #driver: Driver;
  readonly #listeners = new Set<Listener>();
  readonly #connections = new Set<Connection>();
  readonly #dials = new Set<AbortController>();
  /** By the type of their connections, of which a list's driver has several. */
  readonly #totals = new Map<string, Totals>();
  #sweepsAbove = 0;

  constructor(type: string, driver: Driver, settings = DEFAULT_SETTINGS) {
    super();
    this.type = type;
    this[BACKING] = { drivers: [{ type, driver }], settings };
    this.#driver = driver;
  }

  async listen(options: ListenOptions & OneSidedListen & { list?: FromList } = {}): Promise<Listener> {
    const name = hostIn("listen's options", options) ?? LOOPBACK;
    const port = checkPort(options.port ?? 0, 0);
    const { onread } = options;
    if (onread !== undefined && typeof onread !== 'function') {
      throw invalidArgument("listen's onread", 'a function that gives { buffer, callback } for a connection', onread);
    }
    const listener = new QueueingListener();
    try {
      const [host] = await resolveHost(name);
      const exclusive = (options.exclusive ?? port === 0) || !(await isClusterWorker());
      if (this.closing) throw closedError('transport');
      const acceptor = await this.#driver.listen({
        host: host as string,
        port,
        allowHalfOpen: options.allowHalfOpen ?? false,
        exclusive,
        ...(options.list && { list: options.list }),
        ...(options.oneSided && { oneSided: options.oneSided }),
        onConnection: (connection) => listener.offer(withOnRead(this.track(connection, 'accepted'), onread)),
        onError: (error) => listener.fail(addHint(error)),
      });
      const { address, types = options.list?.types ?? [this.type] } = acceptor as Acceptor & { types?: string[] };
      listener.bound(acceptor, () => types.map((type) => ({ type, host: address.address, port: address.port })));
      if (!exclusive) await closeWithWorker(listener);
      for (const each of listener.addresses()) publishListen(each);
    } catch (error) {
      throw addHint(error);
    }
    if (this.closing) {
      await listener.close();
      throw closedError('transport');
    }
    this.#listeners.add(listener);
    this.#noteUse();
    return listener.once('close', () => {
      this.#listeners.delete(listener);
      this.#noteUse();
    });
  }

  async connect(target: DialTarget, options?: DialOptions): Promise<Connection> {
    const dial = checkDial(target, options);
    const { readyTimeout, isSet } = this[BACKING].settings;
    const { signal, localAddress, allowHalfOpen = false, timeout = readyTimeout } = dial;
    if (this.closing) throw closedError('transport');
    if (signal?.aborted) throw abortError(signal);
    const peer = dial.targets.find(({ type = this.type }) => type === this.type);
    if (!peer || (dial.type ?? this.type) !== this.type) throw noCommonType(this.type, dial);

    const attempt = new AbortController();
    const abort = (): void => attempt.abort(abortError(signal as AbortSignal));
    const isDefault = dial.timeout === undefined && isSet?.('ms_connection_ready_timeout') === false;
    const start = isDefault ? startSetupDeadline : startDeadlineInSteps;
    const cancelDeadline = start(timeout, () => {
      const detail = `no ${dial.list?.types?.join(' or ') ?? this.type} connection within ${timeout} ms`;
      attempt.abort(
        socketError('ETIMEDOUT', 'connect', peer, { detail, hint: (dial.list ?? this.#driver).timeoutHint }),
      );
    });
    signal?.addEventListener('abort', abort);
    this.#dials.add(attempt);
    const { host, port } = peer;
    const dialling = this.#dialName(dial, {
      host,
      port,
      ...(dial.list && { list: dial.list }),
      ...(dial.oneSided && { oneSided: dial.oneSided }),
      localPort: dial.localPort,
      localAddress,
      allowHalfOpen,
      signal: attempt.signal,
    });
    try {
      const connection = await untilAborted(dialling, attempt.signal);
      attempt.signal.throwIfAborted();
      if (dial.onread) useOnRead(connection, dial.onread);
      return this.track(connection, 'dialled');
    } catch (error) {
      dialling.then((late) => late.on('error', ignore).destroy(), ignore);
      if (error instanceof OtherHostError) throw error;
      this.#totalsOf(dial.list?.types?.at(-1) ?? this.type).failedDials++;
      publishDialError({ type: dial.list?.types?.join() ?? this.type, host, port, error: error as Error });
      throw addHint(error);
    } finally {
      cancelDeadline();
      signal?.removeEventListener('abort', abort);
      this.#dials.delete(attempt);
    }
  }

  /** For one `member` of a list, its own share. */
  stats(member?: Member): TransportStats {
    const { type, driver } = member ?? { type: this.type, driver: this.#driver };
    const totals = { ...NO_TOTALS };
    this.#sweep();
    for (const [own, each] of this.#totals) {
      if (!member || own === type) for (const key of TOTALS) totals[key] += each[key];
    }
    const open = [...this.#connections].filter((connection) => !member || connection.type === type);
    for (const connection of open) addBytes(totals, connection);
    const listeners = [...this.#listeners].filter((each) => each.addresses().some((at) => !member || at.type === type));
    const counts = { listeners: listeners.length, connections: open.length, ...totals };
    return { type, ...counts, fallbacks: 0, ports: [], ...driver.stats?.() };
  }

  async #dialName(dial: Dial, request: ConnectRequest): Promise<Connection> {
    const delay = dial.autoSelectFamilyAttemptTimeout ?? getDefaultAutoSelectFamilyAttemptTimeout();
    const hosts = await resolveHost(request.host, dial);
    return dialFirst(hosts, delay, request.signal, (host, signal) =>
      this.#driver.connect({ ...request, host, signal }),
    );
  }

  /** Counts a connection as this transport's, and closes it with the rest. */
  track(connection: Connection, direction: 'accepted' | 'dialled'): Connection {
    this.#totalsOf(connection.type)[direction]++;
    this.#connections.add(connection);
    this.#noteUse();
    connection.on(errorMonitor, addHint).once('close', () => this.#untrack(connection));
    if (this.#connections.size > this.#sweepsAbove) this.#sweep();
    publishOpen({ connection, direction });
    return connection;
  }

  #untrack(connection: Connection): void {
    if (!this.#connections.delete(connection)) return;
    this.#noteUse();
    addBytes(this.#totalsOf(connection.type), connection);
    publishClose({ connection, error: connection.errored ?? undefined });
  }

  /** A socket that was sent to another process has no handle, and never emits `close`. */
  #sweep(): void {
    for (const connection of this.#connections as Set<Connection & { pending?: boolean }>)
      if (connection.pending && !connection.destroyed) this.#untrack(connection);
    this.#sweepsAbove = 2 * this.#connections.size;
  }

  #totalsOf(type: string): Totals {
    const totals = this.#totals.get(type) ?? { ...NO_TOTALS };
    this.#totals.set(type, totals);
    return totals;
  }

  #noteUse(): void {
    if (this.#listeners.size + this.#connections.size > 0) inUse.add(this);
    else inUse.delete(this);
  }

  protected async shutDown(): Promise<void> {
    for (const attempt of this.#dials) attempt.abort(closedError('transport'));
    await Promise.all([...this.#listeners].map((listener) => listener.close()));
    this.#sweep();
    const { closeTimeout } = this[BACKING].settings;
    const flushes = [...this.#connections].map((connection) => flushAndClose(connection, closeTimeout));
    await Promise.allSettled(flushes);
    await this.#driver.close?.();
    await Promise.all(flushes);
  }
}

/** `worker.disconnect()` closes a worker's shared listeners, as it does its servers. */
async function closeWithWorker(listener: Listener): Promise<void> {
  try {
    const leave = await joinCluster('listener', { close: (callback) => listener.close().then(callback) });
    listener.once('close', leave);
  } catch (error) {
    await listener.close();
    throw error;
  }
}

/** If the program's function throws, that is an uncaught exception, as from a handler, and costs the connection. */
function withOnRead(connection: Connection, onread: ListenOptions['onread']): Connection {
  try {
    if (onread) useOnRead(connection, checkOnRead(onread(connection)));
    return connection;
  } catch (error) {
    connection.resetAndDestroy();
    throw error;
  }
}

function addBytes(totals: Totals, connection: Connection): void {
  totals.bytesRead += connection.bytesRead;
  totals.bytesWritten += connection.bytesWritten;
}
