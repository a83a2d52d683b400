import { type Device, type ProtectionDomain, REMOTE_WRITE, type Region } from '../device/device.js';
import { SlotPool } from './pool.js';

/** A program's memory that devices may use: from `allocate` or `register`. Its other memory can be freed at any time. */
export interface Span {
  readonly bytes: Uint8Array;
  /** Its place in its `ArrayBuffer`. */
  readonly start: number;
  readonly end: number;
  /** For the pinned total. The kernel counts every registration, even of pages that are pinned already. */
  readonly ceiling: number | undefined;
  /** Whether it counts as pinned by itself, which pays for a device's first domain. */
  readonly isPinned: boolean;
}

const spans = new WeakMap<ArrayBufferLike, Span[]>();

/** Lets any domain use `view`, until that is collected or the function that this returns is called. */
export function addSpan(view: Uint8Array, ceiling: number | undefined, isPinned: boolean): [Span, () => void] {
  const { buffer, byteOffset: start, length } = view;
  // A registration holds shared memory by an object of its own, so that the program's can be collected.
  const bytes = isPinned ? view : new Uint8Array(structuredClone(buffer), start, length);
  const span = { bytes, start, end: start + length, ceiling, isPinned };
  spans.set(buffer, [span, ...(spans.get(buffer) ?? [])]);
  return [span, () => spans.set(buffer, spans.get(buffer)?.filter((other) => other !== span) ?? [])];
}

function spanOf(bytes: Uint8Array): Span | undefined {
  const all = spans.get(bytes.buffer);
  if (!all) return undefined;
  const { byteOffset, length } = bytes;
  for (const span of all) if (byteOffset >= span.start && byteOffset + length <= span.end) return span;
  return undefined;
}

/** One protection domain, and all that is registered in it. */
export class Domain {
  readonly pool: SlotPool;
  readonly protection: ProtectionDomain | undefined;
  readonly #device: Device;
  readonly #registered = new WeakMap<Span, Region>();
  readonly #releaseWhenCollected = new FinalizationRegistry<Region>((region) => region.release());
  /** Those that could not be pinned since the last tick. */
  #refused = new WeakSet<Span>();

  /** By default the device's first. `access` is that of its pool. */
  constructor(device: Device, pinnedBytes: () => number, protection?: ProtectionDomain, access = 0) {
    this.protection = protection;
    this.#device = device;
    this.pool = new SlotPool(protection ?? device, pinnedBytes, access);
  }

  /** The registration that `bytes` lies in, with no remote access. Its offsets are those of `bytes.buffer`. */
  regionOf(bytes: Uint8Array): Region | undefined {
    const span = spanOf(bytes);
    return span && (this.#registered.get(span) ?? this.#attempt(span, () => this.register(span)));
  }

  /** Opens exactly `bytes` to remote writes, if they lie in a span. The caller releases it. */
  openTarget(bytes: Uint8Array): Region | undefined {
    const span = spanOf(bytes);
    return span && this.#attempt(span, () => this.protection?.register(bytes, REMOTE_WRITE, span.ceiling));
  }

  register(span: Span): Region {
    const { bytes, ceiling, isPinned } = span;
    const region = this.pool.orAfterTrimming(
      () =>
        this.protection?.register(bytes, 0, ceiling) ?? this.#device.register(bytes, isPinned ? undefined : ceiling),
    );
    this.#registered.set(span, region);
    this.#releaseWhenCollected.register(span, region);
    this.pool.recount();
    return region;
  }

  registrationOf(span: Span): Region | undefined {
    return this.#registered.get(span);
  }

  tick(): void {
    this.pool.tick();
    this.#refused = new WeakSet();
  }

  /** A failure is no error, since the bytes can be copied, which the statistics show. */
  #attempt(span: Span, register: () => Region | undefined): Region | undefined {
    try {
      return this.#refused.has(span) ? undefined : register();
    } catch {
      this.#refused.add(span);
      return undefined;
    }
  }
}
