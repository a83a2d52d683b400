// Turns the settings, and what a device can do, into a connection of either wire or to a region.

import type { DeviceContext, QpNeeds } from './context.js';
import { USUAL_SLOT_BYTES } from './device/device.js';
import type { Endpoint } from './endpoint.js';
import { MemoryAccount } from './memory/account.js';
import { type Budget, powerOfTwoBelow } from './memory/budget.js';
import { CephProtocol, cephDepth, cephMemoryBytes } from './protocol/ceph.js';
import { DIALLER_MEMORY_BYTES } from './protocol/one-sided/carrier.js';
import { DiallerProtocol, type OneSidedOptions, OwnerProtocol } from './protocol/one-sided/protocol.js';
import type { Protocol, WorkQueues } from './protocol/protocol.js';
import { BASE_SLOT_BYTES, BASE_SLOTS, PAGE_BYTES } from './protocol/v1/message.js';
import { ProtocolV1 } from './protocol/v1/protocol.js';
import type { Grant } from './regions.js';
import type { VerbsSettings } from './settings.js';

const DEFAULT_DEPTH = 64;
export const READS_IN_FLIGHT = 4;
const REGION_READS_IN_FLIGHT = 16;
/** A region's owner posts one receive, and one probe at a time. */
const OWNER_DEPTH = 4;

export interface ConnectionPlan extends QpNeeds {
  createProtocol(queues: WorkQueues): Protocol;
  attach?(endpoint: Endpoint): void;
  /** Called once the queue pair is destroyed, or could not be made. */
  release?(): void;
}

export interface PathFacts {
  budget: Budget;
  /** What the process may still pin. */
  freeBytes: number;
  portMtu: number;
  usesCm: boolean;
}

export type Planner = (settings: VerbsSettings, context: DeviceContext, facts: PathFacts) => ConnectionPlan;

function depthFor(settings: VerbsSettings, { poller }: DeviceContext, fallback: number): number {
  const wanted = settings.ms_async_rdma_queue_depth ?? fallback;
  return Math.min(wanted, settings.ms_async_rdma_receive_queue_len ?? wanted, poller.queues.maxDepth);
}

function mtuFor(settings: VerbsSettings, portMtu: number): number {
  return Math.min(portMtu, powerOfTwoBelow(settings.ms_async_rdma_mtu));
}

function inlineFor(settings: VerbsSettings, { quirks }: DeviceContext): number {
  return settings.ms_async_rdma_max_inline ?? (quirks.inlineSteps[0] as number);
}

export function planConnection(
  settings: VerbsSettings,
  context: DeviceContext,
  { budget, freeBytes, portMtu, usesCm }: PathFacts,
): ConnectionPlan {
  const { poller, domain, windows } = context;
  const mtu = mtuFor(settings, portMtu);
  const unreadLimit = settings.ms_async_rdma_allowance;
  if (settings.ms_async_rdma_wire === 'ceph') {
    const bufferSize = settings.ms_async_rdma_buffer_size;
    const depth = depthFor(settings, context, cephDepth(usesCm, freeBytes, bufferSize));
    const options = { bufferSize, unreadLimit, maxMtu: mtu, closesByMessage: !usesCm };
    const memoryBytes = cephMemoryBytes(depth, bufferSize);
    return { depth, inline: 0, memoryBytes, createProtocol: (queues) => new CephProtocol(queues, options) };
  }
  const depth = depthFor(settings, context, DEFAULT_DEPTH);
  const { maxReadsIssued, maxReadsServed } = poller.device.limits;
  const options = {
    limits: {
      depth,
      baseSlots: BASE_SLOTS,
      baseSlotBytes: BASE_SLOT_BYTES,
      slotBytes: budget.slotBytes,
      reads: Math.min(READS_IN_FLIGHT, maxReadsIssued, maxReadsServed),
      advertisements: READS_IN_FLIGHT,
      readBytes: budget.readBytes,
      mtu,
      directSends: true,
    },
    keepalive: {
      interval: settings.ms_async_rdma_keepalive_interval,
      timeout: settings.ms_async_rdma_keepalive_timeout,
      frozenTimeout: settings.ms_async_rdma_frozen_timeout,
    },
    unreadLimit,
    totalUnreadLimit: settings.ms_async_rdma_allowance_total,
  };
  return {
    depth,
    inline: inlineFor(settings, context),
    memoryBytes: PAGE_BYTES,
    sharesPage: true,
    createProtocol: (queues) => new ProtocolV1(queues, new MemoryAccount(domain, budget), windows, options),
  };
}

function oneSidedOptions(settings: VerbsSettings, { poller }: DeviceContext, portMtu: number): OneSidedOptions {
  const { maxReadsIssued, maxReadsServed } = poller.device.limits;
  const { ms_async_rdma_keepalive_interval: interval, ms_async_rdma_keepalive_timeout: timeout } = settings;
  return {
    limits: { reads: Math.min(REGION_READS_IN_FLIGHT, maxReadsIssued, maxReadsServed), mtu: mtuFor(settings, portMtu) },
    keepalive: { interval, timeout, frozenTimeout: 0 },
  };
}

/** The end that reads and writes a region. */
export function planRegionDialler(secret: Buffer): Planner {
  return (settings, context, { budget, portMtu }) => {
    const { readTargetsAreWritten, writesCompleteEarly: needsFence } = context.quirks;
    // Targets that the owner can write must be out of every other peer's reach.
    const own = readTargetsAreWritten ? context.openDomain(true, budget) : undefined;
    const memory = new MemoryAccount(own ?? context.domain, budget);
    const slotBytes = Math.min(budget.slotBytes, USUAL_SLOT_BYTES);
    const options = { ...oneSidedOptions(settings, context, portMtu), slotBytes, needsFence };
    return {
      depth: depthFor(settings, context, DEFAULT_DEPTH),
      inline: inlineFor(settings, context),
      memoryBytes: DIALLER_MEMORY_BYTES,
      domain: own,
      createProtocol: (queues) => new DiallerProtocol(queues, options, memory, secret),
      release: () => own && context.closeDomain(own),
    };
  };
}

export function planRegionOwner(admit: (context: DeviceContext) => Grant): Planner {
  return (settings, context, { portMtu }) => {
    const { descriptor, ...grant } = admit(context);
    const options = oneSidedOptions(settings, context, portMtu);
    const createProtocol = (queues: WorkQueues): Protocol => new OwnerProtocol(queues, options, descriptor);
    return { ...grant, depth: OWNER_DEPTH, inline: 0, memoryBytes: PAGE_BYTES, createProtocol };
  };
}
