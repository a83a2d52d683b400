// The owner's side of one-sided access: registers regions, and gives a peer that shows the secret a queue pair beside one.

import type { RegionDevice, RegionMemory, RegionService } from '@verbline/core/backend/one-sided';
import { closedError } from '@verbline/core/util/errors';
import type { DeviceContext, OwnDomain } from './context.js';
import { REMOTE_READ, REMOTE_WRITE, type RemoteByte } from './device/device.js';
import { callFailed } from './device/errors.js';
import type { Provider } from './device/provider.js';
import type { PinLimit } from './memory/pin-limit.js';
import { OwnerEndpoint } from './wire/one-sided/endpoint.js';
import { decodeOpen } from './wire/one-sided/handshake.js';

/** A region on one device, alone in its protection domain. */
export interface Grant {
  domain: OwnDomain;
  region: RemoteByte;
}

interface Exposure {
  readonly access: number;
  readonly grants: Map<DeviceContext, Grant>;
  revoking?: Promise<unknown>;
}

/** The regions behind one listener. */
export class RegionTable implements RegionDevice {
  readonly #exposures = new Map<Buffer, Exposure>();
  #openDevice: (() => DeviceContext) | undefined;

  constructor(
    readonly service: RegionService,
    readonly provider: Provider,
    readonly limit: () => PinLimit,
  ) {}

  /** If the listener's device is known, regions are registered there at once. On any other, the first peer does it. */
  open(openDevice: (() => DeviceContext) | undefined): void {
    this.#openDevice = openDevice;
    this.service.devices.add(this);
  }

  async close(): Promise<void> {
    this.service.devices.delete(this);
    await Promise.all([...this.#exposures.values()].map(revoke));
  }

  createMemory(size: number): RegionMemory {
    this.limit().check(size);
    try {
      const bytes = this.provider.map(size);
      return { bytes, close: (isLent) => isLent && bytes.length > 0 && this.provider.renewPages?.(bytes) };
    } catch (error) {
      throw callFailed('mmap', error);
    }
  }

  expose(memory: Buffer, isWritable: boolean): () => Promise<boolean> {
    const exposure: Exposure = { access: REMOTE_READ | (isWritable ? REMOTE_WRITE : 0), grants: new Map() };
    if (this.#openDevice) this.#register(memory, exposure, this.#openDevice());
    this.#exposures.set(memory, exposure);
    return async () => {
      await revoke(exposure);
      this.#exposures.delete(memory);
      return [...exposure.grants.keys()].some(({ quirks }) => quirks.lendsPages);
    };
  }

  /** Takes a peer's request, and throws the reason if it is refused. */
  admit(record: Buffer, context: DeviceContext): Grant {
    const memory = this.service.admit(decodeOpen(record).secret);
    const exposure = this.#exposures.get(memory);
    if (!exposure || exposure.revoking) throw closedError('region');
    return exposure.grants.get(context) ?? this.#register(memory, exposure, context);
  }

  #register(memory: Buffer, { access, grants }: Exposure, context: DeviceContext): Grant {
    const limit = this.limit();
    const { pool } = context.domain;
    let domain: OwnDomain | undefined;
    try {
      domain = context.openDomain(0);
      const { protection } = domain;
      const region = pool.orAfterTrimming(() => protection.register(memory, access, limit.ceiling));
      grants.set(context, { domain, region });
      pool.recount();
      return { domain, region };
    } catch (error) {
      if (domain) context.closeDomain(domain);
      else context.closeIfUnused();
      throw domain ? limit.explain(memory.length, context.poller.name, error) : callFailed(context.poller.name, error);
    }
  }
}

function revoke(exposure: Exposure): Promise<unknown> {
  exposure.revoking ??= Promise.all(
    [...exposure.grants].map(async ([context, { domain, region }]) => {
      const peers = [...context.poller.targets.values()].filter((target) => target instanceof OwnerEndpoint);
      await Promise.all(peers.filter((peer) => peer.region === region).map(disconnect));
      context.closeDomain(domain);
    }),
  );
  return exposure.revoking;
}

/** Resolves once the queue pair is destroyed. */
function disconnect(endpoint: OwnerEndpoint): Promise<unknown> {
  const released = endpoint.released();
  endpoint.abort(closedError('region'));
  return released;
}
