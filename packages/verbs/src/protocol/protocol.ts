// What the endpoints of every wire have in common.
import type { RdmaCounts } from '@verbline/core';
import type { Device, PoolRegion, QueuePair } from '../device/device.js';

/** A work request's id holds its kind, since a failed completion does not, and below that its number. */
export const WrKind = {
  receive: 0x1_0000,
  send: 0x2_0000,
  read: 0x3_0000,
  probe: 0x4_0000,
  /** It completes only if it fails. */
  unsignalledSend: 0x5_0000,
} as const;
export const WR_NUMBER = 0xffff;

/** One connection's queue pair, and the memory that it pins for life. */
export interface Queues {
  readonly device: Device;
  readonly qp: QueuePair;
  readonly depth: number;
  /** The largest SEND that may go inline. */
  readonly inline: number;
  readonly memory: PoolRegion;
  /** Where this connection's part begins: 0, unless its plan lets it share a page. */
  readonly memoryOffset: number;
}

export type HandshakeKind = 'request' | 'accept';

/** What the queue pair must be told. */
export interface QpParameters {
  /** READs in flight, both issued and served. */
  reads: number;
  rnrRetry: number;
  /** The largest path MTU that this end allows. */
  maxMtu: number;
  /** Absent if the wire does not negotiate it. */
  mtu?: number;
}

export function zeroCounts(): Required<RdmaCounts> {
  return {
    sends: 0,
    inlineSends: 0,
    signalledSends: 0,
    creditStalls: 0,
    copiedBytesOut: 0,
    copiedBytesIn: 0,
    zeroCopyBytesOut: 0,
    zeroCopyBytesIn: 0,
    zeroCopyFallbacks: 0,
    socketBytesOut: 0,
  };
}
