import type { Endpoint, HandshakeKind, SetupSocket } from '@verbline/verbs';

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
  /** What the dialer waits for. A Ceph daemon would take 65 bytes of ours for its own record, and abort. */
  readonly invitation?: Buffer;
  encode(kind: HandshakeKind, endpoint: Endpoint, ours: QpAddress): Buffer[];
  /** `handshake` is the part that the endpoint agrees to. */
  receive(socket: SetupSocket): Promise<{ handshake: Buffer; theirs: QpAddress }>;
  /** What the dialer sends last. */
  confirm?(ours: QpAddress, theirs: QpAddress): Buffer;
}
