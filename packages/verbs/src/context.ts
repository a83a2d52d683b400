import { type ProtectionDomain, REMOTE_WRITE } from './device/device.js';
import { type Provider, SPARE_TICKS, TICK_MILLISECONDS } from './device/provider.js';
import type { DeviceIdentity, Quirks } from './device/quirks.js';
import type { Budget } from './memory/budget.js';
import { Domain, type Registrar } from './memory/domain.js';
import { type OwnMemory, SharedPages, wholeOf } from './memory/own-memory.js';
import type { QueuePairLease } from './poller/completion-queues.js';
import { Poller } from './poller/poller.js';
import { WindowShares } from './protocol/v1/window-shares.js';

/** What one connection holds for life: a queue pair, and pinned memory of its own. */
export interface QpResources extends QueuePairLease {
  readonly depth: number;
  readonly memory: OwnMemory;
}

export interface QpNeeds {
  depth: number;
  inline: number;
  /** Pinned for the connection's life. */
  memoryBytes: number;
  /** Whether that is `MIN_SLOT_BYTES` in the shared domain, and may lie at any offset of its region. */
  sharesPage?: boolean;
  /** The device's first by default. */
  domain?: Domain;
}

export type OwnDomain = Domain & { readonly protection: ProtectionDomain };

const WATCH_MILLISECONDS = 25;

const open = new Set<DeviceContext>();

/** A write or an acknowledgement made just before `process.exit()` would otherwise never be posted. */
function flushAll(): void {
  for (const { poller } of open) poller.flush();
}

/** One open device. A thread's transports share it, and it closes soon after its last connection or region. */
export class DeviceContext {
  readonly quirks: Quirks;
  lockLimit: number;
  readonly poller: Poller;
  readonly domain: Domain;
  readonly windows = new WindowShares();
  readonly #provider: Provider;
  readonly #pages: SharedPages;
  readonly #stopTicking: () => void;
  readonly #ownDomains = new Set<OwnDomain>();
  readonly #watches = new Set<() => boolean>();
  #stopWatching: (() => void) | undefined;
  #idleTicks = 0;

  /** The devices that are open now. */
  static all(provider: Provider): DeviceContext[] {
    return [...open].filter((context) => context.#provider === provider);
  }

  /** The caller must add an endpoint, or call `closeIfUnused`, before the event loop turns. */
  static of(provider: Provider, name: string, quirksOf: (identity: DeviceIdentity) => Quirks): DeviceContext {
    for (const context of open) {
      const { poller } = context;
      // One that was opened under other credentials, or has been renamed, stays only for the connections that it has.
      if (context.#provider !== provider || poller.name !== name) continue;
      if (poller.hasFailed) context.closeIfUnused();
      else if (poller.device.credentialsHold() && poller.device.keepsName()) return context;
    }
    return new DeviceContext(provider, name, quirksOf(provider.identify(name)));
  }

  private constructor(provider: Provider, name: string, quirks: Quirks) {
    this.#provider = provider;
    this.quirks = quirks;
    this.lockLimit = provider.lockLimit();
    this.poller = new Poller(name, (events) => provider.open(name, events, quirks), quirks.inlineSteps);
    try {
      if (quirks.spacerCqEntries > 0) this.poller.device.createCq(quirks.spacerCqEntries, 0);
    } catch (error) {
      this.poller.close();
      throw error;
    }
    this.domain = new Domain(this.poller.device, () => provider.pinnedBytes(), quirks.readIsCheaper);
    this.#pages = new SharedPages(this.poller.device.pageBytes);
    this.#stopTicking = provider.every(TICK_MILLISECONDS, () => {
      this.poller.tick();
      if (!this.poller.isClosed) this.domain.tick();
      for (const { pool } of this.#ownDomains) pool.tick();
      if (++this.#idleTicks > SPARE_TICKS) this.closeIfUnused();
    });
    if (open.size === 0) process.on('exit', flushAll);
    open.add(this);
  }

  /** A further protection domain. Where it holds the targets of READs, its memory may need `remoteWrite`. */
  openDomain(remoteWrite: boolean, budget: Budget): OwnDomain {
    const { device } = this.poller;
    const protection = device.createDomain();
    const registrar: Registrar = {
      protection,
      allocate: (length, ceiling) => protection.allocate(length, ceiling, remoteWrite),
      // The kernel counts every registration against the locked-memory limit, even of pages that are pinned already.
      register: (bytes) => protection.register(bytes, remoteWrite ? REMOTE_WRITE : 0, budget.readCeiling),
    };
    const domain = new Domain(device, () => this.#provider.pinnedBytes(), false, registrar) as OwnDomain;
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

  /** Pins memory and makes a queue pair, or does neither. */
  acquire({ depth, inline, memoryBytes, sharesPage, domain = this.domain }: QpNeeds, budget: Budget): QpResources {
    const { pool } = this.domain;
    const allocate = (bytes: number) => pool.orAfterTrimming(() => domain.pool.allocateOwn(bytes, budget));
    const memory = sharesPage ? this.#pages.take(allocate) : wholeOf(allocate(memoryBytes));
    try {
      const lease = pool.orAfterTrimming(() =>
        this.poller.queues.create(depth, inline, budget.limit, domain.protection),
      );
      return { ...lease, depth, memory };
    } catch (error) {
      memory.release();
      throw error;
    } finally {
      pool.recount();
      domain.pool.recount();
    }
  }

  /** Calls `check` now and then, for as long as it returns true. It is faster than the ticks, and so runs only on demand. */
  watch(check: () => boolean): void {
    this.#watches.add(check);
    this.#stopWatching ??= this.#provider.every(WATCH_MILLISECONDS, () => {
      for (const watch of this.#watches) if (!watch()) this.#watches.delete(watch);
      if (this.#watches.size > 0) return;
      this.#stopWatching?.();
      this.#stopWatching = undefined;
    });
  }

  /** Opening a device costs more than a connection, so one that works stays open a little for the next, pinning nothing. */
  endpointReleased(expectsMore: boolean): void {
    this.#idleTicks = 0;
    if (!expectsMore || this.poller.hasFailed) this.closeIfUnused();
    else if (this.poller.targets.size === 0) this.domain.pool.trim();
  }

  closeIfUnused(): void {
    if (this.poller.targets.size + this.#ownDomains.size > 0 || !open.delete(this)) return;
    this.#stopTicking();
    this.#stopWatching?.();
    this.poller.close();
    if (open.size === 0) process.off('exit', flushAll);
  }
}
