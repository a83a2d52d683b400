// Each wire turns the settings, and what a device can do, into a plan for one connection.
import type { DeviceContext, QpNeeds } from './context.js';
import { REMOTE_WRITE, USUAL_SLOT_BYTES } from './device/device.js';
import type { Endpoint, EndpointOptions } from './endpoint.js';
import { MemoryAccount } from './memory/account.js';
import { type Budget, powerOfTwoBelow } from './memory/budget.js';
import type { Grant } from './regions.js';
import type { VerbsSettings } from './settings.js';
import { CephEndpoint, cephDepth, cephMemoryBytes } from './wire/ceph.js';
import { DIALER_MEMORY_BYTES, MAX_DIALER_DEPTH } from './wire/one-sided/carrier.js';
import { DialerEndpoint, OwnerEndpoint } from './wire/one-sided/endpoint.js';
import type { PathLimits } from './wire/one-sided/handshake.js';
import { StreamEndpoint } from './wire/stream/endpoint.js';
import { PAGE_BYTES } from './wire/stream/message.js';

const DEFAULT_DEPTH = 64;
/** A byte stream's only READ is its probe. */
export const READS_IN_FLIGHT = 1;
const REGION_READS_IN_FLIGHT = 16;
/** A region's owner posts one receive, and nothing more. */
const OWNER_DEPTH = 4;

export interface Plan extends QpNeeds {
  createEndpoint(options: EndpointOptions): Endpoint;
  /** Called once the queue pair is destroyed, or could not be made. */
  release?(): void;
}

export interface PathFacts {
  settings: VerbsSettings;
  context: DeviceContext;
  budget: Budget;
  portMtu: number;
}

export type Wire = (facts: PathFacts) => Plan;

function depthFor({ settings, context }: PathFacts, fallback: number): number {
  const wanted = settings.ms_async_rdma_queue_depth ?? fallback;
  return Math.min(wanted, settings.ms_async_rdma_receive_queue_len ?? wanted, context.poller.queues.maxDepth);
}

function mtuFor({ settings, portMtu }: PathFacts): number {
  return Math.min(portMtu, powerOfTwoBelow(settings.ms_async_rdma_mtu));
}

function inlineFor({ settings, context }: PathFacts): number {
  return settings.ms_async_rdma_max_inline ?? (context.quirks.inlineSteps[0] as number);
}

export const streamWire: Wire = (facts) => {
  const { context, budget } = facts;
  const limits = { depth: depthFor(facts, DEFAULT_DEPTH), slotBytes: budget.slotBytes, mtu: mtuFor(facts) };
  const memory = new MemoryAccount(context.domain, budget);
  return {
    depth: limits.depth,
    inline: inlineFor(facts),
    memoryBytes: PAGE_BYTES,
    isStream: true,
    createEndpoint: (options) => new StreamEndpoint(options, memory, limits),
  };
};

/** `usesCm` says that rdma-cm tells the peer of a disconnect. */
export function cephWire(usesCm: boolean): Wire {
  return (facts) => {
    const { ms_async_rdma_buffer_size: bufferSize, ms_async_rdma_allowance: unreadLimit } = facts.settings;
    const freeBytes = facts.budget.limit - facts.context.provider.pinnedBytes();
    const depth = depthFor(facts, cephDepth(usesCm, freeBytes, bufferSize));
    const own = { bufferSize, unreadLimit, maxMtu: mtuFor(facts), closesByMessage: !usesCm };
    const memoryBytes = cephMemoryBytes(depth, bufferSize);
    return { depth, inline: 0, memoryBytes, createEndpoint: (options) => new CephEndpoint(options, own) };
  };
}

function regionLimits(facts: PathFacts): PathLimits {
  const { maxReadsIssued, maxReadsServed } = facts.context.poller.device.limits;
  return { reads: Math.min(REGION_READS_IN_FLIGHT, maxReadsIssued, maxReadsServed), mtu: mtuFor(facts) };
}

/** The end that reads and writes a region. */
export function regionDialerWire(secret: Buffer): Wire {
  return (facts) => {
    const { context, budget } = facts;
    const { readTargetsAreWritten: opensTargets, writesCompleteEarly: needsRead } = context.quirks;
    // Targets that the owner can write must be out of every other peer's reach.
    const domain = opensTargets ? context.openDomain(REMOTE_WRITE) : undefined;
    const own = {
      ...regionLimits(facts),
      slotBytes: Math.min(budget.slotBytes, USUAL_SLOT_BYTES),
      needsRead,
      opensTargets,
      memory: new MemoryAccount(domain ?? context.domain, budget),
    };
    return {
      depth: Math.min(depthFor(facts, DEFAULT_DEPTH), MAX_DIALER_DEPTH),
      inline: inlineFor(facts),
      memoryBytes: DIALER_MEMORY_BYTES,
      domain,
      createEndpoint: (options) => new DialerEndpoint(options, own, secret),
      release: () => domain && context.closeDomain(domain),
    };
  };
}

export function regionOwnerWire(admit: (context: DeviceContext) => Grant): Wire {
  return (facts) => {
    const { region, domain } = admit(facts.context);
    const createEndpoint = (options: EndpointOptions): Endpoint =>
      new OwnerEndpoint(options, regionLimits(facts), region);
    return { domain, depth: OWNER_DEPTH, inline: 0, memoryBytes: PAGE_BYTES, createEndpoint };
  };
}
