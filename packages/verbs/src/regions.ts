// The owner's side of one-sided access: registers regions, and gives a peer that shows the secret a queue pair beside one.
import { VerblineError } from '@verbline/core';
import { closedError, errorCode, formatBytes, type RegionDevice, type RegionService } from '@verbline/core/internal';
import type { DeviceContext, OwnDomain } from './context.js';
import { REMOTE_READ, REMOTE_WRITE } from './device/device.js';
import { callFailed, LOCK_LIMIT_HINT } from './device/errors.js';
import type { Provider } from './device/provider.js';
import type { Endpoint } from './endpoint.js';
import type { Budget } from './memory/budget.js';
import { decodeOpen, type RegionDescriptor } from './wire/one-sided/handshake.js';

/** A region on one device, alone in its protection domain. */
interface Registration {
  domain: OwnDomain;
  descriptor: RegionDescriptor;
}

interface Exposure {
  readonly isWritable: boolean;
  readonly registrations: Map<DeviceContext, Registration>;
  readonly endpoints: Set<Endpoint>;
  revoking?: Promise<void>;
}

/** A peer's right to a queue pair in a region's domain. */
export interface Grant extends Registration {
  attach(endpoint: Endpoint): Endpoint;
  release(): void;
}

export interface RegionLimits {
  budget: Budget;
  /** False where only the default of ms_async_rdma_max_pinned would bound a region, which was asked for by size. */
  isCounted: boolean;
}

/** The regions behind one listener. */
export class RegionTable implements RegionDevice {
  readonly #service: RegionService;
  readonly #provider: Provider;
  readonly #limits: () => RegionLimits;
  readonly #exposures = new Map<Buffer, Exposure>();
  #openDevice: (() => DeviceContext) | undefined;

  constructor(service: RegionService, provider: Provider, limits: () => RegionLimits) {
    this.#service = service;
    this.#provider = provider;
    this.#limits = limits;
  }

  /** If the listener's device is known, regions are registered there at once. On any other, the first peer does it. */
  open(openDevice: (() => DeviceContext) | undefined): void {
    this.#openDevice = openDevice;
    this.#service.devices.add(this);
  }

  async close(): Promise<void> {
    this.#service.devices.delete(this);
    await Promise.all([...this.#exposures].map(([memory, exposure]) => this.#revoke(memory, exposure)));
  }

  createMemory(size: number): Buffer {
    const { budget, isCounted } = this.#limits();
    if (size > (isCounted ? budget.userCeiling : this.#provider.lockLimit())) throw this.#doesNotFit(size);
    try {
      return this.#provider.map(size);
    } catch (error) {
      throw callFailed('mmap', error);
    }
  }

  expose(memory: Buffer, isWritable: boolean): () => Promise<void> {
    const exposure: Exposure = { isWritable, registrations: new Map(), endpoints: new Set() };
    if (this.#openDevice) this.#register(memory, exposure, this.#openDevice());
    this.#exposures.set(memory, exposure);
    return async () => {
      await this.#revoke(memory, exposure);
      if ([...exposure.registrations.keys()].some(({ quirks }) => quirks.lendsPages))
        this.#provider.renewPages?.(memory);
    };
  }

  /** Takes a peer's request, and throws the reason if it is refused. */
  admit(record: Buffer, context: DeviceContext): Grant {
    const { memory, leave } = this.#service.admit(decodeOpen(record).secret);
    try {
      const exposure = this.#exposures.get(memory);
      if (!exposure || exposure.revoking) throw closedError('region');
      const attach = (endpoint: Endpoint): Endpoint => {
        exposure.endpoints.add(endpoint);
        endpoint.onRelease(() => exposure.endpoints.delete(endpoint));
        return endpoint;
      };
      const registration = exposure.registrations.get(context) ?? this.#register(memory, exposure, context);
      return { ...registration, attach, release: leave };
    } catch (error) {
      leave();
      throw error;
    }
  }

  #register(memory: Buffer, { isWritable, registrations }: Exposure, context: DeviceContext): Registration {
    const { budget, isCounted } = this.#limits();
    const access = REMOTE_READ | (isWritable ? REMOTE_WRITE : 0);
    const { pool } = context.domain;
    let domain: OwnDomain | undefined;
    try {
      domain = context.openDomain(false, budget);
      const { protection } = domain;
      const ceiling = isCounted ? budget.userCeiling : undefined;
      const { address, key } = pool.orAfterTrimming(() => protection.register(memory, access, ceiling));
      const registration = { domain, descriptor: { address, key, size: memory.length, isWritable } };
      registrations.set(context, registration);
      pool.recount();
      return registration;
    } catch (error) {
      if (domain) context.closeDomain(domain);
      else context.closeIfUnused();
      const isOverLimit = errorCode(error) === 'ENOMEM' || errorCode(error) === 'EPERM';
      const hasLimit = isCounted || this.#provider.lockLimit() < Number.POSITIVE_INFINITY;
      throw domain && isOverLimit && hasLimit
        ? this.#doesNotFit(memory.length, error)
        : callFailed(context.poller.name, error);
    }
  }

  #revoke(memory: Buffer, exposure: Exposure): Promise<void> {
    exposure.revoking ??= Promise.all([...exposure.endpoints].map(disconnect)).then(() => {
      for (const [context, { domain }] of exposure.registrations) context.closeDomain(domain);
      this.#exposures.delete(memory);
    });
    return exposure.revoking;
  }

  #doesNotFit(size: number, cause?: unknown): VerblineError {
    const { budget, isCounted } = this.#limits();
    const bySetting = isCounted && !budget.setByLockLimit;
    const [name, limit] = bySetting
      ? ['ms_async_rdma_max_pinned', budget.limit]
      : ['the locked-memory limit', this.#provider.lockLimit()];
    const kept = isCounted ? ', an eighth is kept for connections,' : '';
    const pinned = formatBytes(this.#provider.pinnedBytes());
    const message = `A region of ${formatBytes(size)} cannot be pinned: ${name} is ${formatBytes(limit)}${kept} and ${pinned} is in use`;
    const hint = bySetting ? 'Raise ms_async_rdma_max_pinned, or remove it.' : LOCK_LIMIT_HINT;
    return new VerblineError('ERR_VERBLINE_MEMORY_LIMIT', message, { hint, cause });
  }
}

/** Resolves once the queue pair is destroyed. */
function disconnect(endpoint: Endpoint): Promise<void> {
  return new Promise((resolve) => {
    endpoint.onRelease(() => resolve());
    endpoint.isAwaited = true;
    endpoint.setRef(true);
    endpoint.abort(closedError('region'));
  });
}
