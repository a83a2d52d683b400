import type { Device, ExposedRegion, ProtectionDomain, ReadTarget, Region } from '../device/device.js';
import { type Provider, ticksOf } from '../device/provider.js';
import type { Budget } from './budget.js';
import { SlotPool } from './pool.js';

/** The memory of chunks is not pinned, and is expensive to map again, so it is kept through a pause. */
const TRIM_AFTER_TICKS = ticksOf(10);

/** V8 frees chunks only once they weigh 32 MiB, so about this much is new to the process before any is used again. */
const FRESH_BYTES = 48 * 2 ** 20;
const PREFAULT_BYTES = 2 ** 20;

/** What `allocate` has given out. Only that is ever kept registered, since a program's other memory can be freed. */
const allocations = new WeakSet<ArrayBufferLike>();

/** Memory that any domain of this provider can send from. Throws if it cannot be pinned. */
export function allocate(provider: Provider, size: number, budget: Budget): Buffer {
  const bytes = provider.allocate(size, budget.readCeiling);
  allocations.add(bytes.buffer);
  return bytes;
}

/** How a domain besides the device's first registers memory. */
export interface Registrar extends Pick<Device, 'allocate' | 'register'> {
  readonly protection: ProtectionDomain;
}

/** One protection domain, and all that is registered in it. */
export class Domain {
  readonly pool: SlotPool;
  readonly protection: ProtectionDomain | undefined;
  readonly #device: Device;
  readonly #registrar: Pick<Device, 'register'>;
  readonly #registered = new WeakMap<ArrayBufferLike, Region>();
  readonly #releaseWhenCollected = new FinalizationRegistry<Region>((region) => region.release());
  #readIsCheaper: boolean | undefined;
  #expectedBytes = 0;
  #ticksSinceChunks = TRIM_AFTER_TICKS;

  constructor(device: Device, pinnedBytes: () => number, readIsCheaper: boolean | undefined, registrar?: Registrar) {
    this.protection = registrar?.protection;
    this.#device = device;
    this.#registrar = registrar ?? device;
    this.#readIsCheaper = readIsCheaper;
    this.pool = new SlotPool(registrar ?? device, pinnedBytes);
  }

  /** Whether registering at both ends costs less than copying at both. If nobody knows, it is measured once. */
  get readIsCheaper(): boolean {
    this.#readIsCheaper ??= this.#register(() => this.#device.registrationCost() < 0.5) ?? false;
    return this.#readIsCheaper;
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

  expose(bytes: Buffer, budget: Budget): ExposedRegion | undefined {
    return this.#device.canExpose ? this.#register(() => this.#device.expose(bytes, budget.readCeiling)) : undefined;
  }

  createReadTarget(length: number, budget: Budget): ReadTarget | undefined {
    this.expectChunks(0);
    return this.#register(() => this.#device.createReadTarget(length, budget.readCeiling));
  }

  /** Large chunks are on their way to the program. Keepalives do not count, so an idle process gives the memory back. */
  expectChunks(bytes: number): void {
    if (this.#ticksSinceChunks >= TRIM_AFTER_TICKS) {
      this.#device.keepFreedMemory();
      this.#expectedBytes = 0;
    }
    this.#ticksSinceChunks = 0;
    if (this.#expectedBytes >= FRESH_BYTES) return;
    if ((this.#expectedBytes % PREFAULT_BYTES) + bytes >= PREFAULT_BYTES) this.#device.prefaultHeap(2 * PREFAULT_BYTES);
    this.#expectedBytes += bytes;
  }

  tick(): void {
    this.pool.tick();
    if (++this.#ticksSinceChunks === TRIM_AFTER_TICKS) this.#device.trim();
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
