import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatAddress, type Transport, type TransportAddress } from '@verbline/core';
import { MAX_TRANSFER_BYTES, type OneSidedDial } from '@verbline/core/backend/one-sided';
import { backingOf } from '@verbline/core/transport/allocate';
import type { HostPort } from '@verbline/core/util/address';
import { checkTransport } from '@verbline/core/util/arguments';
import { startDeadline, untilAborted, withDeadline } from '@verbline/core/util/deadline';
import { closedError, ignore } from '@verbline/core/util/errors';
import { REFUSALS, refusalError, timedOut } from '../errors.js';
import { decodeToken, type Token } from '../token.js';
import { encodeHello, PEER_ID_BYTES, type RegionInfo } from '../wire.js';
import { Link } from './link.js';
import { Scheduler } from './scheduler.js';

const RETRY_MILLISECONDS = 1000;

/** One of the owner's addresses. */
export interface RegionPath extends TransportAddress {
  /** Read and written by it so far. */
  bytes: number;
  state: 'up' | 'connecting' | 'down';
}

interface Path {
  readonly shown: RegionPath;
  addresses: TransportAddress[];
  /** Why it is not up. */
  error?: Error | undefined;
  cancelRetry?: () => void;
}

/** Keeps a link up on each path to a region, for as long as one of them works. */
export class Paths {
  readonly scheduler = new Scheduler();
  /** Aborts with the reason once there will be no more links. */
  readonly ended = new AbortController();
  info!: RegionInfo;
  /** Those that are up, oldest first. */
  links: Link[] = [];
  /** Where the first of them leads, or last led. */
  owner!: HostPort;
  readonly #transport: Transport;
  readonly #token: Token;
  readonly #peer = randomBytes(PEER_ID_BYTES);
  readonly #paths: Path[];
  readonly #up = new Map<Link, Path>();
  readonly #open = new Set<Link>();
  #nextId = 0;

  constructor(transport: Transport, token: string) {
    checkTransport(transport);
    this.#transport = transport;
    this.#token = decodeToken(token);
    this.#paths = this.#token.paths.map((addresses) => {
      return { addresses, shown: { ...(addresses[0] as TransportAddress), bytes: 0, state: 'connecting' } };
    });
    setMaxListeners(0, this.ended.signal);
  }

  list(): RegionPath[] {
    return this.#paths.map(({ shown }) => ({ ...shown }));
  }

  /** Once one path is up, the others get only a moment more. */
  async open(timeout: number | undefined): Promise<void> {
    const dials = this.#paths.map((path) => this.#connect(path, timeout));
    const moment = Promise.any(dials).then(() => sleep(RETRY_MILLISECONDS, undefined, { ref: false }));
    await Promise.race([Promise.allSettled(dials), moment]).catch(ignore);
    // The only path that came up may have been lost again, while another is still dialled.
    if (this.#up.size === 0) await Promise.allSettled(dials);
    if (this.#up.size === 0) await this.close(closedError('remote region'));
    this.ended.signal.throwIfAborted();
  }

  /** Ends a link of our own accord. If it was the last, its path gets one more try before all calls fail. */
  drop(link: Link, error: Error): void {
    const path = this.#leave(link, error);
    link.destroy();
    if (!path) return;
    path.shown.state = 'connecting';
    if (this.#up.size > 0) this.#retryLater(path);
    else this.#connect(path).catch(ignore);
  }

  /** Resolves once every link has closed. May be called twice. */
  async close(error: Error): Promise<void> {
    if (!this.ended.signal.aborted) {
      this.ended.abort(error);
      this.#up.clear();
      this.links = [];
      for (const { shown, cancelRetry } of this.#paths) {
        shown.state = 'down';
        cancelRetry?.();
      }
      for (const link of this.#open) link.destroy();
      this.scheduler.failAll(error);
    }
    await Promise.all([...this.#open].map((link) => link.closed));
  }

  async #connect(path: Path, timeout?: number): Promise<void> {
    try {
      const link = await this.#dial(path, timeout);
      this.ended.signal.throwIfAborted();
      if (link.carrier !== link && this.#paths.length === 1) link.partBytes = MAX_TRANSFER_BYTES;
      path.shown.state = 'up';
      path.error = undefined;
      this.#up.set(link, path);
      this.#changed();
      void link.closed.then((error) => {
        if (this.#leave(link, error)) this.#retryLater(path);
        this.scheduler.lose(link);
      });
    } catch (cause) {
      const refusal = REFUSALS.find(({ message }) => (cause as Error).message.includes(message));
      path.error ??= refusal ? refusalError(refusal) : (cause as Error);
      this.#retryLater(path);
      throw cause;
    }
  }

  async #dial(path: Path, timeout = backingOf(this.#transport).settings.readyTimeout): Promise<Link> {
    const { signal } = this.ended;
    const began = performance.now();
    const connection = await this.#dialBest(path.addresses, { signal, timeout, oneSided: this.#token.secret });
    const link = new Link(connection, this.#nextId++, path.shown);
    const hello = encodeHello({ secret: this.#token.secret, peer: this.#peer, link: link.id });
    this.#open.add(link);
    void link.closed.then(() => this.#open.delete(link));
    const deadline = {
      timeout: Math.max(1, began + timeout - performance.now()),
      onExpiry: () => timedOut('connect', link.owner, timeout, 'ms_connection_ready_timeout'),
      signals: [signal],
    };
    try {
      this.info = await withDeadline(deadline, (signal) => untilAborted(link.open(hello), signal));
      for (const { driver } of backingOf(this.#transport).drivers)
        link.carrier = driver.sharing?.attach(connection, this.info.size, this.info.isWritable) ?? link.carrier;
    } catch (error) {
      link.destroy();
      throw error;
    }
    // A card that is slow to come back must not leave its path on a list's TCP.
    path.addresses = path.addresses.filter(({ type }) => type === connection.type);
    Object.assign(path.shown, path.addresses[0]);
    return link;
  }

  /** Shared memory that would wait for the owner comes last, if both ends have a device. */
  async #dialBest(addresses: TransportAddress[], dial: OneSidedDial & { signal: AbortSignal; timeout: number }) {
    const transport = this.#transport;
    const common = backingOf(transport).drivers.filter(({ type }) =>
      addresses.some((address) => address.type === type),
    );
    const last = common.find(({ driver }) => driver.sharing)?.type;
    if (this.#token.isMappable || !last || !common.some(({ driver }) => driver.register))
      return transport.connect(addresses, dial);
    const others = addresses.filter(({ type }) => type !== last);
    return transport
      .connect(others, { ...dial, timeout: dial.timeout / 2 })
      .catch((error) => transport.connect(addresses, { ...dial, type: last }).catch(() => Promise.reject(error)));
  }

  /** Gives its path, unless it had left already. */
  #leave(link: Link, error: Error): Path | undefined {
    const path = this.#up.get(link);
    if (!path) return undefined;
    this.#up.delete(link);
    path.error = error;
    this.#changed();
    return path;
  }

  #changed(): void {
    this.links = [...this.#up.keys()];
    this.owner = this.links[0]?.owner ?? this.owner;
    this.scheduler.use(this.links);
  }

  #retryLater(path: Path): void {
    const { shown, error } = path as Path & { error: Error };
    const isNews = shown.state !== 'down';
    shown.state = 'down';
    if (this.#paths.every((each) => each.shown.state === 'down')) return void this.close(error);
    path.cancelRetry = startDeadline(RETRY_MILLISECONDS, () => {
      this.#connect(path).catch(ignore);
      // Not at once, since a region that closes takes its paths down one by one.
      if (!isNews) return;
      const message = `The path to a region at ${formatAddress(shown)} is down, and the others carry its calls: ${error.message}`;
      const hint = 'Check that card and its link at both ends. The path is tried again until it works.';
      backingOf(this.#transport).settings.warn({ code: 'VERBLINE_PATH_DOWN', message, hint });
    });
  }
}
