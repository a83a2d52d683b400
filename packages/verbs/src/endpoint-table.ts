import { type BackendContext, type RdmaCounts, type TransportStats, VerblineError } from '@verbline/core';
import { errorCode } from '@verbline/core/util/errors';
import { formatBytes } from '@verbline/core/util/text';
import type { Connector, Ends, PendingEndpoint } from './connect/connector.js';
import { DeviceContext, type QpResources } from './context.js';
import { MIN_SLOT_BYTES } from './device/device.js';
import { callFailed, LOCK_LIMIT_HINT, portIsDown } from './device/errors.js';
import type { PortInfo, Provider } from './device/provider.js';
import type { Quirks } from './device/quirks.js';
import type { Endpoint } from './endpoint.js';
import { type Budget, planBudget } from './memory/budget.js';
import { addSpan } from './memory/domain.js';
import { allocationFailed, PinLimit } from './memory/pin-limit.js';
import { zeroCounts } from './protocol/protocol.js';
import type { VerbsSettings } from './settings.js';
import type { Wire } from './wires.js';

/** Below this, windows cannot grow enough to be of use. */
const COMFORTABLE_LIMIT = 1024 * 1024;

/** What a backend gives the driver. */
export interface VerbsBackend {
  type: string;
  connector: Connector;
  provider: Provider;
  quirksOf(driver: string): Quirks;
}

/** The part of a driver that keeps its endpoints: opens them within its limits, and keeps their statistics. */
export class EndpointTable {
  /** Peers that were turned away during set-up. */
  refused = 0;
  readonly #endpoints = new Set<Endpoint>();
  /** Those that have failed, and wait for their devices. */
  readonly #draining = new Set<Endpoint>();
  readonly #portsUsed = new Map<string, PortInfo>();
  readonly #closedCounts = zeroCounts();
  readonly #warned = new Set<string>();
  #allocateFallbacks = 0;
  #isClosed = false;

  constructor(
    protected readonly backend: VerbsBackend,
    private readonly settings: VerbsSettings,
    protected readonly context: BackendContext,
  ) {}

  open(info: PortInfo, ends: Ends, wire: Wire): PendingEndpoint {
    const limit = this.settings.ms_async_rdma_max_connections;
    if (this.#endpoints.size >= limit) {
      throw new VerblineError('ERR_VERBLINE_CONNECTION_LIMIT', `The limit of ${limit} RDMA connections is reached`, {
        hint: 'Raise ms_async_rdma_max_connections, or close some connections.',
      });
    }
    const context = this.openDevice(info);
    try {
      return this.#openOn(context, info, ends, wire);
    } catch (error) {
      context.closeIfUnused();
      throw callFailed(info.device, error);
    }
  }

  openDevice({ device }: PortInfo): DeviceContext {
    try {
      return DeviceContext.of(this.backend.provider, device, this.backend.quirksOf);
    } catch (error) {
      throw callFailed(device, error);
    }
  }

  /** A device that opens later registers it when it is first sent. */
  allocate(size: number): Buffer | undefined {
    const { provider } = this.backend;
    const { userCeiling } = this.#budget();
    let bytes: Buffer;
    try {
      bytes = provider.allocate(size, userCeiling);
    } catch (error) {
      if (errorCode(error) !== 'ENOMEM') throw error;
      this.#allocateFallbacks++;
      return undefined;
    }
    addSpan(bytes, userCeiling, true);
    for (const { domain } of DeviceContext.all(provider)) domain.regionOf(bytes);
    return bytes;
  }

  /** As with `allocate`, a device that opens later registers it when it is first used. */
  register(bytes: Buffer): () => void {
    const { provider } = this.backend;
    const limit = this.pinLimit();
    limit.check(bytes.length);
    const [span, remove] = addSpan(bytes, limit.ceiling, false);
    const undo = (): void => {
      remove();
      for (const context of DeviceContext.all(provider)) context.deregister(span);
    };
    for (const { domain, poller } of DeviceContext.all(provider)) {
      try {
        if (!poller.hasFailed && poller.device.credentialsHold()) domain.register(span);
      } catch (error) {
        undo();
        throw limit.explain(bytes.length, poller.name, error);
      }
    }
    return undo;
  }

  pinLimit(): PinLimit {
    return new PinLimit(this.backend.provider, this.#budget(), this.context.isSet?.('ms_async_rdma_max_pinned'));
  }

  stats(): Pick<TransportStats, 'ports' | 'rdma'> {
    const { provider } = this.backend;
    const counts = { ...this.#closedCounts };
    for (const endpoint of this.#endpoints) addCounts(counts, endpoint.counts);
    return {
      ports: [...this.#portsUsed.values()].map((port) => provider.portStats(port)),
      rdma: {
        ...counts,
        pinnedBytes: provider.pinnedBytes(),
        pinnedLimit: this.#budget().limit,
        refused: this.refused,
        allocateFallbacks: this.#allocateFallbacks,
      },
    };
  }

  /** Waits for the connections that linger or drain, each of which has its own deadline. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const context of DeviceContext.all(this.backend.provider)) context.closeIfUnused();
    // A dial that the driver cannot withdraw may take minutes.
    const awaited = [...this.#endpoints, ...this.#draining].filter((endpoint) => !endpoint.isAbandoned);
    await Promise.all(awaited.map((endpoint) => endpoint.released()));
  }

  noteUse(port: PortInfo): void {
    this.#portsUsed.set(`${port.device}/${port.port}`, port);
  }

  warnOnce(code: string, message: string, hint: string | undefined, topic = code): void {
    if (this.#warned.has(topic)) return;
    this.#warned.add(topic);
    this.context.warn({ code, message, hint });
  }

  #budget(lockLimit = this.backend.provider.lockLimit()): Budget {
    return planBudget(this.settings, lockLimit, (key) => this.context.isSet?.(key) === true);
  }

  #openOn(context: DeviceContext, info: PortInfo, ends: Ends, wire: Wire): PendingEndpoint {
    const [settings, { provider }, { device }] = [this.settings, this.backend, context.poller];
    const port = device.port(info.port);
    if (!port.active) throw portIsDown(info);
    const budget = this.#budget(context.lockLimit);
    const plan = wire({ settings, context, budget, portMtu: port.mtu });
    let resources: QpResources;
    try {
      resources = context.acquire(plan, budget);
    } catch (error) {
      plan.release?.();
      // An operator may have raised the limit since the device was opened.
      const before = context.lockLimit;
      context.lockLimit = provider.lockLimit();
      if (context.lockLimit > before) return this.open(info, ends, wire);
      const total = { ...budget, pinned: provider.pinnedBytes() };
      throw allocationFailed({ name: info.device, limits: device.limits }, total, plan.memoryBytes, error);
    }
    const endpoint = plan.createEndpoint({
      context,
      resources,
      settings,
      port: info.port,
      peer: { host: ends.remote.address, port: ends.remote.port },
      path: `from ${ends.local.address} on ${info.device} port ${info.port}`,
    });
    if (plan.release) endpoint.onRelease(plan.release);
    this.#endpoints.add(endpoint);
    this.noteUse(info);
    endpoint.onAbort = () => {
      addCounts(this.#closedCounts, endpoint.counts);
      this.#endpoints.delete(endpoint);
      this.#draining.add(endpoint);
    };
    endpoint.onGone = () => {
      this.#draining.delete(endpoint);
      context.endpointReleased(endpoint.isEstablished && !this.#isClosed);
    };
    if (plan.isStream) this.#warnOfShortfalls(context, budget, resources);
    return { endpoint, port, ends, quirks: context.quirks };
  }

  #warnOfShortfalls({ poller }: DeviceContext, budget: Budget, { inline, qp }: QpResources): void {
    const granted = { ms_async_rdma_max_inline: inline, ms_async_rdma_queue_depth: poller.queues.maxDepth };
    for (const [key, most] of Object.entries(granted)) {
      const asked = this.settings[key as keyof typeof granted] ?? 0;
      if (asked <= most) continue;
      const message = `${key} = ${asked} is more than ${poller.name} allows, so ${most} is used`;
      this.warnOnce('VERBLINE_SETTING_LOWERED', message, 'Remove the setting; the default fits each device.', key);
    }
    if (budget.setByLockLimit && budget.limit < COMFORTABLE_LIMIT) {
      const message = `The locked-memory limit is ${formatBytes(budget.limit)}, so RDMA will be slow and have few connections`;
      this.warnOnce('VERBLINE_LOW_MEMORY_LIMIT', message, LOCK_LIMIT_HINT);
    }
    const connections = poller.targets.size;
    const leftForBuffers = budget.limit - connections * (qp.pinnedBytes + MIN_SLOT_BYTES);
    if (leftForBuffers < Math.min(COMFORTABLE_LIMIT, budget.limit / 4)) {
      const message = `The queues of ${connections} connections leave little of the ${formatBytes(budget.limit)} that may be pinned for buffers, so large transfers will be slow`;
      const hint = budget.setByLockLimit ? LOCK_LIMIT_HINT : 'Raise ms_async_rdma_max_pinned.';
      this.warnOnce('VERBLINE_LOW_MEMORY_LIMIT', message, hint);
    }
  }
}

function addCounts(total: Required<RdmaCounts>, counts: Required<RdmaCounts>): void {
  for (const key of Object.keys(total) as (keyof RdmaCounts)[]) total[key] += counts[key];
}
