import type { HandshakeKind, Protocol } from '@verbline/verbs';

/** How to reach a queue pair, which rdma-cm otherwise conveys. */
export interface QpAddress {
  qpNumber: number;
  psn: number;
  lid: number;
  gid: Buffer;
  /** Such as `RoCE v2`. Absent if the wire does not say. */
  link?: string;
  /** Whether its packets have a global routing header even within a subnet. */
  needsGrh?: boolean;
  /** Whether it has a partition to use, other than by default. */
  hasPartition?: boolean;
}

/** What one wire sends over the set-up socket. */
export interface SetupRecords {
  /** The path MTU, if the wire fixes it. */
  readonly mtu?: number;
  /** Whether the peer always uses a global routing header. */
  readonly isGlobal: boolean;
  /** Throws if what has come so far is no record, and gives its length once that is known. */
  length(received: Buffer): number | undefined;
  encode(kind: HandshakeKind, protocol: Protocol, ours: QpAddress): Buffer;
  /** Also hands the protocol its part. */
  decode(kind: HandshakeKind, protocol: Protocol, record: Buffer): QpAddress;
  /** What the dialler sends last. */
  confirm?(ours: QpAddress, theirs: QpAddress): Buffer;
}
