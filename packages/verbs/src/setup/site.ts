import { AsyncResource } from 'node:async_hooks';
import type { AddressInfo } from 'node:net';
import {
  type BackendContext,
  type Connection,
  formatAddress,
  type RdmaCounts,
  type TransportStats,
  VerblineError,
} from '@verbline/core';
import { diagnostic, errorCode, formatBytes } from '@verbline/core/internal';
import type { PortAttributes } from '../device.js';
import { type Budget, planBudget, powerOfTwoBelow } from '../engine/budget.js';
import type { Engine } from '../engine/engine.js';
import { engineFor } from '../engine/engines.js';
import type { Tenant } from '../engine/tenant.js';
import type { Fabric, PortInfo } from '../fabric.js';
import { callFailed, deviceFailed, LOCK_LIMIT_HINT, outOfPinnedMemory, REMOVED } from '../failures.js';
import type { VerbsSettings } from '../settings.js';
import { RdmaConnection } from '../stream/connection.js';
import { zeroCounts } from '../stream/link.js';
import { BASE_SLOT_BYTES, BASE_SLOTS, PAGE_BYTES } from '../stream/message.js';
import { Stream } from '../stream/stream.js';
import { type Limits, termsOf } from './hello.js';
import { Locator, type RdmaType } from './locator.js';

const DEFAULT_DEPTH = 64;
const DEFAULT_INLINE = 128;
const READS_IN_FLIGHT = 4;
/** Below this, windows cannot grow enough to be of use. */
const COMFORTABLE_LIMIT = 1024 * 1024;
/** The failures of a newcomer that the operator of this end can mend. */
const OUR_FAULTS = /^(ERR_VERBLINE_(?!TYPE_MISMATCH|CLOSED)|EMFILE|ENETDOWN)/;

const publishRefusal = diagnostic<{ type: string; host: string; port: number; error: Error }>(
  'connection:refused',
  (event) => `${event.type} ${formatAddress(event)} ${event.error.message}`,
);

export interface Ends {
  local: AddressInfo;
  remote: AddressInfo;
}

/** A stream whose queue pair is made, and what its end can do. */
export interface Opening {
  stream: Stream;
  limits: Limits;
  port: PortAttributes;
  ends: Ends;
}

/** One transport's end of RDMA: opens streams within its limits, and keeps their accounts. */
export class Site {
  readonly fabric: Fabric;
  readonly settings: VerbsSettings;
  readonly context: BackendContext;
  readonly type: RdmaType;
  /** On iWARP the kernel takes a queue pair through its states; elsewhere we do. */
  readonly isIwarp: boolean;
  readonly locator: Locator;
  readonly #streams = new Set<Tenant>();
  readonly #portsUsed = new Map<string, PortInfo>();
  readonly #closedCounts = zeroCounts();
  readonly #warned = new Set<string>();
  #refused = 0;
  #onIdle: (() => void) | undefined;

  constructor(fabric: Fabric, settings: VerbsSettings, context: BackendContext, type: RdmaType) {
    this.fabric = fabric;
    this.settings = settings;
    this.context = context;
    this.type = type;
    this.isIwarp = type === 'async+iwarp';
    this.locator = new Locator(fabric, settings, type);
  }

  open(port: PortInfo, ends: Ends): Opening {
    const limit = this.settings.ms_async_rdma_max_connections;
    if (this.#streams.size >= limit) {
      throw new VerblineError('ERR_VERBLINE_CONNECTION_LIMIT', `The limit of ${limit} RDMA connections is reached`, {
        hint: 'Raise ms_async_rdma_max_connections, or close some connections.',
      });
    }
    return this.onEngine(port, PAGE_BYTES, (engine) => this.#openOn(engine, port, ends));
  }

  /** Lets `open` pin `bytes` and join the port's engine, and explains its failure. */
  onEngine<Opened>(port: PortInfo, bytes: number, open: (engine: Engine) => Opened): Opened {
    let engine: Engine | undefined;
    try {
      engine = engineFor(this.fabric, port.device);
      return open(engine);
    } catch (error) {
      engine?.closeIfUnused();
      if (!engine || (errorCode(error) !== 'ENOMEM' && errorCode(error) !== 'EPERM'))
        throw callFailed(port.device, error);
      throw outOfPinnedMemory(
        { ...planBudget(this.settings, engine.lockLimit), pinned: this.fabric.pinnedBytes() },
        bytes,
        error,
      );
    }
  }

  /** Counts a tenant in this transport's figures, and makes `close` wait for it. */
  enrol<Kind extends Tenant>(tenant: Kind, port: PortInfo): Kind {
    this.#streams.add(tenant);
    this.#noteUse(port);
    tenant.onAbort = () => {
      addCounts(this.#closedCounts, tenant.counts);
      this.#streams.delete(tenant);
      if (this.#streams.size === 0) this.#onIdle?.();
    };
    return tenant;
  }

  /** Resolves once a message has come over RDMA itself, which at the dialling end completes a round trip. */
  established({ stream, ends }: Opening, allowHalfOpen: boolean, signal: AbortSignal): Promise<Connection> {
    return new Promise((resolve, reject) => {
      const abort = (): void => stream.abort(signal.reason);
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      // The connection inherits this context, and the engine's is that of whichever connection woke it.
      stream.notify = AsyncResource.bind(() => {
        if (!stream.protocol.greeted && !stream.failure) return;
        signal.removeEventListener('abort', abort);
        if (!stream.protocol.greeted || signal.aborted) reject(stream.failure);
        else resolve(new RdmaConnection(stream, { type: this.type, ...ends, allowHalfOpen }));
      });
      stream.engine.requestNotify(stream);
    });
  }

  /** Records a newcomer that did not become a connection. */
  refused(peer: { host: string; port: number }, error: Error): void {
    this.#refused++;
    publishRefusal({ type: this.type, ...peer, error });
    const code = errorCode(error) ?? '';
    if (OUR_FAULTS.test(code))
      this.warnOnce(code, `A peer was refused. ${error.message}`, (error as VerblineError).hint);
  }

  #noteUse(port: PortInfo): void {
    this.#portsUsed.set(`${port.device}/${port.port}`, port);
  }

  /** Notes a listener's port, and reports the removal of its device until the returned function is called. */
  listenOn(port: PortInfo, onError: (error: Error) => void): (() => void) | undefined {
    this.#noteUse(port);
    return this.fabric.watchRemoval?.(port.device, () => onError(deviceFailed(port.device, REMOVED)));
  }

  warnOnce(code: string, message: string, hint: string | undefined, topic = code): void {
    if (this.#warned.has(topic)) return;
    this.#warned.add(topic);
    this.context.warn({ code, message, hint });
  }

  stats(): Pick<TransportStats, 'ports' | 'rdma'> {
    const counts = { ...this.#closedCounts };
    for (const stream of this.#streams) addCounts(counts, stream.counts);
    const pinnedLimit = planBudget(this.settings, this.fabric.lockLimit()).limit;
    return {
      ports: [...this.#portsUsed.values()].map(({ device, port }) => {
        return { device, port, counters: this.fabric.counters(device, port) };
      }),
      rdma: { ...counts, pinnedBytes: this.fabric.pinnedBytes(), pinnedLimit, refused: this.#refused },
    };
  }

  /** Waits for the streams that linger, each of which has its own deadline. */
  async close(): Promise<void> {
    if (this.#streams.size === 0) return;
    await new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    });
  }

  #openOn(engine: Engine, info: PortInfo, ends: Ends): Opening {
    const { settings } = this;
    const port = engine.device.port(info.port);
    if (!port.active) throw portIsDown(info);
    const budget = planBudget(settings, engine.lockLimit);
    const limits = this.#limitsOn(engine, budget, port);
    const wantedInline = settings.ms_async_rdma_max_inline ?? DEFAULT_INLINE;
    const holding = engine.hold(PAGE_BYTES, limits.depth, wantedInline, budget);
    const { qp, inline, memory: page } = holding;
    const counts = zeroCounts();
    const link = {
      engine,
      qp,
      inline,
      page,
      settings,
      budget,
      counts,
      depth: limits.depth,
      terms: termsOf(limits, limits),
    };
    const peer = { host: ends.remote.address, port: ends.remote.port };
    const description = `from ${ends.local.address} on ${info.device} port ${info.port}`;
    const stream = this.enrol(new Stream(holding, link, { peer, port: info.port, description }), info);
    this.#warnOfShortfalls(engine, budget, inline);
    return { stream, limits, port, ends };
  }

  #limitsOn({ device, queuePairs }: Engine, budget: Budget, port: PortAttributes): Limits {
    const {
      ms_async_rdma_queue_depth: depth,
      ms_async_rdma_receive_queue_len: ceiling,
      ms_async_rdma_mtu: mtu,
    } = this.settings;
    return {
      depth: Math.min(depth ?? DEFAULT_DEPTH, ceiling ?? Number.POSITIVE_INFINITY, queuePairs.maxDepth),
      baseSlots: BASE_SLOTS,
      baseSlotBytes: BASE_SLOT_BYTES,
      slotBytes: budget.slotBytes,
      reads: Math.min(READS_IN_FLIGHT, device.limits.maxReadsIssued, device.limits.maxReadsServed),
      offers: READS_IN_FLIGHT,
      readBytes: budget.readBytes,
      mtu: Math.min(port.mtu, powerOfTwoBelow(mtu)),
    };
  }

  #warnOfShortfalls(engine: Engine, budget: Budget, inline: number): void {
    const granted = { ms_async_rdma_max_inline: inline, ms_async_rdma_queue_depth: engine.queuePairs.maxDepth };
    for (const [key, most] of Object.entries(granted)) {
      const asked = this.settings[key as keyof typeof granted] ?? 0;
      if (asked <= most) continue;
      const message = `${key} = ${asked} is more than ${engine.name} allows, so ${most} is used`;
      this.warnOnce('VERBLINE_SETTING_LOWERED', message, 'Remove the setting; the default fits each device.', key);
    }
    if (budget.setByLockLimit && budget.limit < COMFORTABLE_LIMIT) {
      const message = `The locked-memory limit is ${formatBytes(budget.limit)}, so RDMA will be slow and have few connections`;
      this.warnOnce('VERBLINE_LOW_MEMORY_LIMIT', message, LOCK_LIMIT_HINT);
    }
    if (!engine.device.canExpose && budget.readBytes > 0) {
      this.warnOnce(
        'VERBLINE_ZERO_COPY_OFF',
        "Large writes are copied, since libibverbs would hide a registered buffer's pages from child processes",
        'Use Linux 5.13 or later, and unset RDMAV_FORK_SAFE and IBV_FORK_SAFE; or set ms_async_rdma_zero_copy_threshold = 0.',
      );
    }
  }
}

export function portIsDown({ device, port }: PortInfo): VerblineError {
  return new VerblineError('ENETDOWN', `${device} port ${port} is not active`, {
    hint: 'Check the cable and that the interface is up (`rdma link`). InfiniBand also needs a subnet manager.',
  });
}

function addCounts(total: RdmaCounts, counts: RdmaCounts): void {
  for (const key of Object.keys(total) as (keyof RdmaCounts)[]) total[key] += counts[key];
}
