import type { Device, ProtectionDomain, Region } from '../device/device.js';
import type { Provider } from '../device/provider.js';
import type { Budget } from './budget.js';
import { type Allocator, SlotPool } from './pool.js';

/** What `allocate` has given out. Only that is ever kept registered, since a program's other memory can be freed. */
const allocations = new WeakSet<ArrayBufferLike>();

/** Memory that any domain of this provider can send from. Throws if it cannot be pinned. */
export function allocate(provider: Provider, size: number, budget: Budget): Buffer {
  const bytes = provider.allocate(size, budget.userCeiling);
  allocations.add(bytes.buffer);
  return bytes;
}

/** How a domain besides the device's first registers memory. */
export interface Registrar extends Pick<Device, 'register'>, Allocator {
  readonly protection: ProtectionDomain;
}

/** One protection domain, and all that is registered in it. */
export class Domain {
  readonly pool: SlotPool;
  readonly protection: ProtectionDomain | undefined;
  readonly #registrar: Pick<Device, 'register'>;
  readonly #registered = new WeakMap<ArrayBufferLike, Region>();
  readonly #releaseWhenCollected = new FinalizationRegistry<Region>((region) => region.release());

  constructor(device: Device, pinnedBytes: () => number, registrar?: Registrar) {
    this.protection = registrar?.protection;
    this.#registrar = registrar ?? device;
    this.pool = new SlotPool(registrar ?? device, pinnedBytes);
  }

  /** The region of the whole allocation that `bytes` is part of, if it is of one. In the first domain it has no remote access. */
  regionOf({ buffer }: Buffer): Region | undefined {
    const known = this.#registered.get(buffer);
    if (known || !allocations.has(buffer)) return known;
    const region = this.#register(() => this.#registrar.register(new Uint8Array(buffer)));
    if (!region) return undefined;
    this.#registered.set(buffer, region);
    this.#releaseWhenCollected.register(buffer, region);
    return region;
  }

  /** A failure is no error, since the bytes can be copied, which the statistics show. */
  #register<Result>(register: () => Result): Result | undefined {
    try {
      return this.pool.orAfterTrimming(register);
    } catch {
      return undefined;
    }
  }
}
