// Turns the settings, and what a device can do, into a connection of either wire.
import type { DeviceContext } from './context.js';
import { MemoryAccount } from './memory/account.js';
import { type Budget, powerOfTwoBelow } from './memory/budget.js';
import { CEPH_DEFAULT_DEPTH, CephProtocol, cephMemoryBytes } from './protocol/ceph.js';
import type { Protocol, WorkQueues } from './protocol/protocol.js';
import { BASE_SLOT_BYTES, BASE_SLOTS, PAGE_BYTES } from './protocol/v1/message.js';
import { ProtocolV1 } from './protocol/v1/protocol.js';
import type { VerbsSettings } from './settings.js';

const DEFAULT_DEPTH = 64;
const READS_IN_FLIGHT = 4;

export interface ConnectionPlan {
  depth: number;
  inline: number;
  /** Pinned for the connection's life. */
  memoryBytes: number;
  createProtocol(queues: WorkQueues): Protocol;
}

export function planConnection(
  settings: VerbsSettings,
  { poller, domain, windows, quirks }: DeviceContext,
  { budget, portMtu, usesCm }: { budget: Budget; portMtu: number; usesCm: boolean },
): ConnectionPlan {
  const isCeph = settings.ms_async_rdma_wire === 'ceph';
  const wantedDepth = settings.ms_async_rdma_queue_depth ?? (isCeph ? CEPH_DEFAULT_DEPTH : DEFAULT_DEPTH);
  const depth = Math.min(wantedDepth, settings.ms_async_rdma_receive_queue_len ?? wantedDepth, poller.queues.maxDepth);
  const mtu = Math.min(portMtu, powerOfTwoBelow(settings.ms_async_rdma_mtu));
  const unreadLimit = settings.ms_async_rdma_allowance;
  if (isCeph) {
    const bufferSize = settings.ms_async_rdma_buffer_size;
    const options = { bufferSize, unreadLimit, maxMtu: mtu, closesByMessage: !usesCm };
    const memoryBytes = cephMemoryBytes(depth, bufferSize);
    return { depth, inline: 0, memoryBytes, createProtocol: (queues) => new CephProtocol(queues, options) };
  }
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
    inline: settings.ms_async_rdma_max_inline ?? (quirks.inlineSteps[0] as number),
    memoryBytes: PAGE_BYTES,
    createProtocol: (queues) => new ProtocolV1(queues, new MemoryAccount(domain, budget), windows, options),
  };
}
