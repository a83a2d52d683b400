import { type AddressedRegion, type ProtectionDomain, REMOTE_READ, REMOTE_WRITE } from './device/device.js';
import { type Provider, SPARE_TICKS, TICK_MILLISECONDS } from './device/provider.js';
import type { Quirks } from './device/quirks.js';
import type { Budget } from './memory/budget.js';
import { Domain, type Span } from './memory/domain.js';
import { type OwnMemory, SharedPages, wholeOf } from './memory/own-memory.js';
import { WindowShares } from './memory/window-shares.js';
import type { QueuePairLease } from './poller/completion-queues.js';
import { Poller } from './poller/poller.js';
import type { HostSilence } from './protocol/keepalive.js';
import type { Queues } from './protocol/protocol.js';

/** What one connection holds for life: a queue pair, and pinned memory of its own. */
export type QpResources = QueuePairLease & Queues & OwnMemory;

export interface QpNeeds {
  depth: number;
  inline: number;
  /** Pinned for the connection's life. */
  memoryBytes: number;
  /** A byte stream's is `MIN_SLOT_BYTES` in the shared domain, at any offset of its region. It needs `probeByte` too. */
  isStream?: boolean;
  /** The device's first by default. */
  domain?: Domain;
}

export type OwnDomain = Domain & { readonly protection: ProtectionDomain };

const WATCH_MILLISECONDS = 25;

const open = new Set<DeviceContext>();

/** How long an exit waits for a device that confirms nothing more. On a working path it waits one round trip. */
const EXIT_MILLISECONDS = 250;

/** A connection whose written bytes must outlive the process. */
export interface Settling {
  /** Says whether they will. */
  settle(): boolean;
  exit(): void;
}

function settleAll(): void {
  for (const context of open) {
    context.isExiting = true;
    context.settle([...context.poller.targets.values()].filter((target) => 'settle' in target) as never);
  }
}

/** One open device. A thread's transports share it, and it closes soon after its last connection or region. */
export class DeviceContext {
  readonly quirks: Quirks;
  lockLimit: number;
  readonly poller: Poller;
  readonly domain: Domain;
  readonly windows = new WindowShares();
  readonly provider: Provider;
  /** What probes read, and read into. Outside regions it is the only memory with remote access, and it means nothing. */
  probeByte: AddressedRegion | undefined;
  /** From the process's `exit` event on, each write must settle at once. */
  isExiting = false;
  readonly #hosts = new Map<string, HostSilence>();
  readonly #pages: SharedPages;
  readonly #stopTicking: () => void;
  readonly #ownDomains = new Set<OwnDomain>();
  readonly #watches = new Set<() => boolean>();
  #stopWatching: (() => void) | undefined;
  #idleTicks = 0;

  /** The devices that are open now. */
  static all(provider: Provider): DeviceContext[] {
    return [...open].filter((context) => context.provider === provider);
  }

  /** The caller must add an endpoint, or call `closeIfUnused`, before the event loop turns. */
  static of(provider: Provider, name: string, quirksOf: (driver: string) => Quirks): DeviceContext {
    for (const context of open) {
      const { poller } = context;
      // One that was opened under other credentials, or has been renamed, stays only for the connections that it has.
      if (context.provider !== provider || poller.name !== name) continue;
      if (poller.hasFailed) context.closeIfUnused();
      else if (poller.device.credentialsHold() && poller.device.keepsName()) return context;
    }
    return new DeviceContext(provider, name, quirksOf(provider.driverOf(name)));
  }

  private constructor(provider: Provider, name: string, quirks: Quirks) {
    this.provider = provider;
    this.quirks = quirks;
    this.lockLimit = provider.lockLimit();
    this.poller = new Poller(name, (events) => provider.open(name, events, quirks), quirks);
    try {
      if (quirks.spacerCqEntries > 0) this.poller.device.createCq(quirks.spacerCqEntries, 0);
    } catch (error) {
      this.poller.close();
      throw error;
    }
    this.domain = new Domain(this.poller.device, () => provider.pinnedBytes());
    this.#pages = new SharedPages(this.poller.device.pageBytes);
    this.#stopTicking = provider.every(TICK_MILLISECONDS, () => {
      for (const host of this.#hosts.values()) {
        host.ticks++;
        host.queueTicks--;
      }
      this.poller.tick();
      for (const domain of [this.domain, ...this.#ownDomains]) domain.tick();
      if (++this.#idleTicks > SPARE_TICKS) this.closeIfUnused();
    });
    if (open.size === 0) process.on('exit', settleAll);
    open.add(this);
  }

  /** A further protection domain, whose pool has this remote access. */
  openDomain(access: number): OwnDomain {
    const { device } = this.poller;
    const domain = new Domain(device, () => this.provider.pinnedBytes(), device.createDomain(), access) as OwnDomain;
    this.#ownDomains.add(domain);
    return domain;
  }

  /** After its queue pairs. */
  closeDomain(domain: OwnDomain): void {
    this.#ownDomains.delete(domain);
    domain.protection.destroy();
    this.domain.pool.recount();
    this.closeIfUnused();
  }

  /** Releases each registration of a span once no posted request has it. */
  deregister(span: Span): void {
    for (const domain of [this.domain, ...this.#ownDomains]) {
      const region = domain.registrationOf(span);
      const isInUse = (): boolean => {
        if (region && [...this.poller.targets.values()].some((target) => target.uses?.(region))) return true;
        region?.release();
        return false;
      };
      if (isInUse()) this.watch(isInUse);
    }
  }

  /** Pins memory and makes a queue pair, or does neither. */
  acquire({ depth, inline, memoryBytes, isStream, domain = this.domain }: QpNeeds, budget: Budget): QpResources {
    const { pool } = this.domain;
    const allocate = (bytes: number) => pool.orAfterTrimming(() => domain.pool.allocateOwn(bytes, budget));
    const memory = isStream ? this.#pages.take(allocate) : wholeOf(allocate(memoryBytes));
    const { device } = this.poller;
    const access = REMOTE_READ | (this.quirks.readTargetsAreWritten ? REMOTE_WRITE : 0);
    try {
      if (isStream) this.probeByte ??= pool.orAfterTrimming(() => device.allocate(1, budget.limit, access));
      const lease = pool.orAfterTrimming(() =>
        this.poller.queues.create(depth, inline, budget.limit, domain.protection),
      );
      return { ...lease, device, depth, ...memory };
    } catch (error) {
      memory.releaseMemory();
      throw error;
    } finally {
      pool.recount();
      domain.pool.recount();
    }
  }

  /** Counts a connection to a host, or with -1 its end. */
  countPeer(address: string, change: 1 | -1): HostSilence {
    const host = this.#hosts.get(address) ?? { ticks: 0, queueTicks: 0, connections: 0 };
    host.connections += change;
    if (host.connections > 0) this.#hosts.set(address, host);
    else this.#hosts.delete(address);
    return host;
  }

  /** Polls, with the event loop stopped, until the peers' devices have what these connections have written. */
  settle(connections: Settling[]): void {
    const sleeper = new Int32Array(new SharedArrayBuffer(4));
    let left = connections;
    for (let deadline = performance.now() + EXIT_MILLISECONDS; left.length > 0 && performance.now() < deadline; ) {
      left = left.filter((connection) => !connection.settle());
      this.poller.flush();
      if (this.poller.drain()) deadline = performance.now() + EXIT_MILLISECONDS;
      else if (left.length > 0) Atomics.wait(sleeper, 0, 0, 0.05);
    }
    for (const connection of connections) connection.exit();
  }

  /** Calls `check` now and then, for as long as it returns true. It is faster than the ticks, and so runs only on demand. */
  watch(check: () => boolean): void {
    this.#watches.add(check);
    this.#stopWatching ??= this.provider.every(WATCH_MILLISECONDS, () => {
      this.poller.drain();
      for (const watch of this.#watches) if (!watch()) this.#watches.delete(watch);
      if (this.#watches.size > 0) return;
      this.#stopWatching?.();
      this.#stopWatching = undefined;
    });
  }

  /** Opening a device costs more than a connection, so one that works stays open a little for the next, pinning nothing. */
  endpointReleased(expectsMore: boolean): void {
    this.#idleTicks = 0;
    if (this.poller.targets.size > 0) return;
    this.probeByte?.release();
    this.probeByte = undefined;
    this.domain.pool.trim();
    if (!expectsMore || this.poller.hasFailed) this.closeIfUnused();
  }

  closeIfUnused(): void {
    if (this.poller.targets.size + this.#ownDomains.size > 0 || !open.delete(this)) return;
    this.#stopTicking();
    this.#stopWatching?.();
    this.poller.close();
    if (open.size === 0) process.off('exit', settleAll);
  }
}
