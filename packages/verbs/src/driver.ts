import { AsyncResource } from 'node:async_hooks';
import type { AddressInfo } from 'node:net';
import {
  type Acceptor,
  type BackendContext,
  type Connection,
  type ConnectRequest,
  type Driver,
  formatAddress,
  type ListenRequest,
  type RdmaCounts,
  type TransportStats,
  VerblineError,
} from '@verbline/core';
import {
  CARRIER,
  diagnostic,
  errorCode,
  formatBytes,
  type OneSidedDial,
  type OneSidedListen,
  PipeSocket,
} from '@verbline/core/internal';
import type { Connector, Ends, OpenEndpoint, PendingEndpoint } from './connect/connector.js';
import { PendingAccepts } from './connect/pending-accepts.js';
import { DeviceContext, type QpResources } from './context.js';
import { MIN_SLOT_BYTES } from './device/device.js';
import { allocationFailed, callFailed, deviceFailed, LOCK_LIMIT_HINT, portIsDown, REMOVED } from './device/errors.js';
import type { PortInfo, Provider } from './device/provider.js';
import type { DeviceIdentity, Quirks } from './device/quirks.js';
import { Endpoint } from './endpoint.js';
import { type Budget, planBudget } from './memory/budget.js';
import { allocate } from './memory/domain.js';
import { zeroCounts } from './protocol/protocol.js';
import { type RegionLimits, RegionTable } from './regions.js';
import type { VerbsSettings } from './settings.js';
import { type Planner, planConnection, planRegionDialler, planRegionOwner } from './wires.js';

/** Below this, windows cannot grow enough to be of use. */
const COMFORTABLE_LIMIT = 1024 * 1024;
/** The failures of an accept that the operator of this end can fix. */
const OUR_FAULTS = /^(ERR_VERBLINE_(?!TYPE_MISMATCH|CLOSED)|E[MN]FILE|ENETDOWN)/;
const CEPH_TIMEOUT_HINT =
  "Check that Ceph's daemon has the same ms_type, ms_async_rdma_type and ms_async_rdma_cm, and that no firewall drops the traffic.";

const publishRefusal = diagnostic<{ type: string; host: string; port: number; error: Error }>(
  'connection:refused',
  (event) => `${event.type} ${formatAddress(event)} ${event.error.message}`,
);

/** What a backend gives the driver. */
export interface VerbsBackend {
  type: string;
  provider: Provider;
  connector: Connector;
  quirksOf(identity: DeviceIdentity): Quirks;
}

/** One transport's end of RDMA: opens endpoints within its limits, and keeps their statistics. */
export class VerbsDriver implements Driver {
  readonly timeoutHint: string;
  readonly #backend: VerbsBackend;
  readonly #settings: VerbsSettings;
  readonly #context: BackendContext;
  readonly #endpoints = new Set<Endpoint>();
  readonly #portsUsed = new Map<string, PortInfo>();
  readonly #closedCounts = zeroCounts();
  readonly #warned = new Set<string>();
  #refused = 0;
  #allocateFallbacks = 0;
  #isClosed = false;
  #onIdle: (() => void) | undefined;

  constructor(backend: VerbsBackend, settings: VerbsSettings, context: BackendContext) {
    this.#backend = backend;
    this.#settings = settings;
    this.#context = context;
    this.timeoutHint = settings.ms_async_rdma_wire === 'ceph' ? CEPH_TIMEOUT_HINT : backend.connector.timeoutHint;
  }

  async connect({ oneSided: secret, ...request }: ConnectRequest & OneSidedDial): Promise<Connection> {
    const planner = secret && this.#settings.ms_async_rdma_wire !== 'ceph' ? planRegionDialler(secret) : planConnection;
    const pending = await this.#backend.connector.connect(request, (info, ends) => this.#open(info, ends, planner));
    pending.endpoint.protocol.start();
    return this.#established(pending, request.allowHalfOpen, request.signal);
  }

  async listen(request: ListenRequest & OneSidedListen): Promise<Acceptor> {
    if (this.#settings.ms_async_rdma_wire === 'ceph') {
      throw new VerblineError('ERR_VERBLINE_DIAL_ONLY', 'With ms_async_rdma_wire = ceph, a transport can only dial', {
        hint: "Remove the setting. verbline/ceph chooses Ceph's wire by itself, for its own connections alone.",
      });
    }
    const { connector, provider } = this.#backend;
    const accepts = new PendingAccepts(
      this.#context.readyTimeout,
      !this.#context.isSet?.('ms_connection_ready_timeout'),
    );
    const regions = request.oneSided && new RegionTable(request.oneSided, provider, () => this.#regionLimits());
    const open: OpenEndpoint = (info, ends, record) =>
      this.#open(
        info,
        ends,
        regions ? planRegionOwner((context) => regions.admit(record as Buffer, context)) : planConnection,
      );
    const { port, ...acceptor } = await connector.listen(request, open, (peer, accept) => {
      accepts
        .run(peer, async (signal) => this.#established(await accept(signal), request.allowHalfOpen, signal))
        .then(
          // Outside the promise, so that a handler that throws is an uncaught exception, as with a socket.
          (connection) => queueMicrotask(() => request.onConnection(connection)),
          (error) => this.#noteRefusal(peer, error),
        );
    });
    if (port) this.#noteUse(port);
    let stopWatching: (() => void) | undefined;
    try {
      if (port)
        stopWatching = provider.watchRemoval?.(port.device, () => request.onError(deviceFailed(port.device, REMOVED)));
    } catch (error) {
      await acceptor.close();
      throw error;
    }
    regions?.open(port && (() => this.#openDevice(port)));
    return {
      ...acceptor,
      close: async () => {
        stopWatching?.();
        accepts.close();
        await Promise.all([acceptor.close(), regions?.close()]);
      },
    };
  }

  /** A device that opens later registers it when it is first sent. */
  allocate(size: number): Buffer | undefined {
    const { provider } = this.#backend;
    let bytes: Buffer;
    try {
      bytes = allocate(provider, size, planBudget(this.#settings, provider.lockLimit()));
    } catch (error) {
      if (errorCode(error) !== 'ENOMEM') throw error;
      this.#allocateFallbacks++;
      return undefined;
    }
    for (const { domain } of DeviceContext.all(provider)) {
      domain.regionOf(bytes);
      domain.pool.recount();
    }
    return bytes;
  }

  stats(): Pick<TransportStats, 'ports' | 'rdma'> {
    const { provider } = this.#backend;
    const counts = { ...this.#closedCounts };
    for (const { protocol } of this.#endpoints) addCounts(counts, protocol.counts);
    const pinnedLimit = planBudget(this.#settings, provider.lockLimit()).limit;
    return {
      ports: [...this.#portsUsed.values()].map((port) => provider.portStats(port)),
      rdma: {
        ...counts,
        pinnedBytes: provider.pinnedBytes(),
        pinnedLimit,
        refused: this.#refused,
        allocateFallbacks: this.#allocateFallbacks,
      },
    };
  }

  /** Waits for the endpoints that linger, each of which has its own deadline. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const context of DeviceContext.all(this.#backend.provider)) context.closeIfUnused();
    if (this.#endpoints.size === 0) return;
    await new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    });
  }

  #regionLimits(): RegionLimits {
    const budget = planBudget(this.#settings, this.#backend.provider.lockLimit());
    return { budget, isCounted: budget.setByLockLimit || this.#context.isSet?.('ms_async_rdma_max_pinned') === true };
  }

  #openDevice({ device }: PortInfo): DeviceContext {
    try {
      return DeviceContext.of(this.#backend.provider, device, this.#backend.quirksOf);
    } catch (error) {
      throw callFailed(device, error);
    }
  }

  #open(info: PortInfo, ends: Ends, planner: Planner): PendingEndpoint {
    const limit = this.#settings.ms_async_rdma_max_connections;
    if (this.#endpoints.size >= limit) {
      throw new VerblineError('ERR_VERBLINE_CONNECTION_LIMIT', `The limit of ${limit} RDMA connections is reached`, {
        hint: 'Raise ms_async_rdma_max_connections, or close some connections.',
      });
    }
    const context = this.#openDevice(info);
    try {
      return this.#openOn(context, info, ends, planner);
    } catch (error) {
      context.closeIfUnused();
      throw callFailed(info.device, error);
    }
  }

  #openOn(context: DeviceContext, info: PortInfo, ends: Ends, planner: Planner): PendingEndpoint {
    const settings = this.#settings;
    const port = context.poller.device.port(info.port);
    if (!port.active) throw portIsDown(info);
    const budget = planBudget(settings, context.lockLimit, (key) => this.#context.isSet?.(key) === true);
    const plan = planner(settings, context, {
      budget,
      freeBytes: budget.limit - this.#backend.provider.pinnedBytes(),
      portMtu: port.mtu,
      usesCm: this.#backend.connector.usesCm,
    });
    let resources: QpResources;
    try {
      resources = context.acquire(plan, budget);
    } catch (error) {
      plan.release?.();
      // An operator may have raised the limit since the device was opened.
      const before = context.lockLimit;
      context.lockLimit = this.#backend.provider.lockLimit();
      if (context.lockLimit > before) return this.#open(info, ends, planner);
      const total = { ...budget, pinned: this.#backend.provider.pinnedBytes() };
      throw allocationFailed(
        { name: info.device, limits: context.poller.device.limits },
        total,
        plan.memoryBytes,
        error,
      );
    }
    const endpoint = new Endpoint(context, resources, {
      port: info.port,
      peer: { host: ends.remote.address, port: ends.remote.port },
      path: `from ${ends.local.address} on ${info.device} port ${info.port}`,
      pollingMicroseconds: settings.ms_async_rdma_polling_us,
      lingerSeconds: settings.ms_async_rdma_linger,
      createProtocol: plan.createProtocol,
    });
    plan.attach?.(endpoint);
    if (plan.release) endpoint.onRelease(plan.release);
    this.#endpoints.add(endpoint);
    this.#noteUse(info);
    endpoint.onGone = () => context.endpointReleased(endpoint.protocol.isEstablished && !this.#isClosed);
    endpoint.onAbort = () => {
      addCounts(this.#closedCounts, endpoint.protocol.counts);
      this.#endpoints.delete(endpoint);
      if (this.#endpoints.size === 0) this.#onIdle?.();
    };
    if (settings.ms_async_rdma_wire !== 'ceph' && !plan.attach) this.#warnOfShortfalls(context, budget, resources);
    return { endpoint, port, ends, quirks: context.quirks };
  }

  #established({ endpoint, ends }: PendingEndpoint, allowHalfOpen: boolean, signal: AbortSignal): Promise<Connection> {
    return new Promise((resolve, reject) => {
      const abort = (): void => endpoint.abort(signal.reason);
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      // The connection inherits this context, and the poller's is that of whichever connection woke it.
      endpoint.onChange = AsyncResource.bind(() => {
        const { isEstablished, isOneSided, carrier } = endpoint.protocol;
        if (!isEstablished && !endpoint.failure) return;
        signal.removeEventListener('abort', abort);
        if (!isEstablished || signal.aborted) return reject(endpoint.failure);
        const socket = new PipeSocket(endpoint, { type: this.#backend.type, ...ends, allowHalfOpen });
        resolve(isOneSided ? Object.assign(socket, { [CARRIER]: carrier }) : socket);
      });
      endpoint.wake();
    });
  }

  #noteRefusal({ address: host, port }: AddressInfo, error: VerblineError): void {
    this.#refused++;
    publishRefusal({ type: this.#backend.type, host, port, error });
    if (OUR_FAULTS.test(error.code)) this.#warnOnce(error.code, `A peer was refused. ${error.message}`, error.hint);
  }

  #noteUse(port: PortInfo): void {
    this.#portsUsed.set(`${port.device}/${port.port}`, port);
  }

  #warnOnce(code: string, message: string, hint: string | undefined, topic = code): void {
    if (this.#warned.has(topic)) return;
    this.#warned.add(topic);
    this.#context.warn({ code, message, hint });
  }

  #warnOfShortfalls({ poller }: DeviceContext, budget: Budget, { inline, qp }: QpResources): void {
    const granted = { ms_async_rdma_max_inline: inline, ms_async_rdma_queue_depth: poller.queues.maxDepth };
    for (const [key, most] of Object.entries(granted)) {
      const asked = this.#settings[key as keyof typeof granted] ?? 0;
      if (asked <= most) continue;
      const message = `${key} = ${asked} is more than ${poller.name} allows, so ${most} is used`;
      this.#warnOnce('VERBLINE_SETTING_LOWERED', message, 'Remove the setting; the default fits each device.', key);
    }
    if (budget.setByLockLimit && budget.limit < COMFORTABLE_LIMIT) {
      const message = `The locked-memory limit is ${formatBytes(budget.limit)}, so RDMA will be slow and have few connections`;
      this.#warnOnce('VERBLINE_LOW_MEMORY_LIMIT', message, LOCK_LIMIT_HINT);
    }
    const connections = poller.targets.size;
    if (
      budget.limit - connections * (qp.pinnedBytes + MIN_SLOT_BYTES) <
      Math.min(COMFORTABLE_LIMIT, budget.limit / 4)
    ) {
      const message = `The queues of ${connections} connections leave little of the ${formatBytes(budget.limit)} that may be pinned for buffers, so large transfers will be slow`;
      const hint = budget.setByLockLimit ? LOCK_LIMIT_HINT : 'Raise ms_async_rdma_max_pinned.';
      this.#warnOnce('VERBLINE_LOW_MEMORY_LIMIT', message, hint);
    }
    if (!poller.device.canExpose && budget.readBytes > 0) {
      this.#warnOnce(
        'VERBLINE_ZERO_COPY_OFF',
        "Large writes are copied, since libibverbs would hide a registered buffer's pages from child processes",
        'Use Linux 5.13 or later, and unset RDMAV_FORK_SAFE and IBV_FORK_SAFE; or set ms_async_rdma_zero_copy_threshold = 0.',
      );
    }
  }
}

function addCounts(total: RdmaCounts, counts: RdmaCounts): void {
  for (const key of Object.keys(total) as (keyof RdmaCounts)[]) total[key] += counts[key];
}
