/** One RDMA port's counters, by their names in `counters/` and `hw_counters/`. */
export interface PortStats {
  device: string;
  port: number;
  /** Read when it is first looked at, since a card's firmware may take milliseconds to answer. */
  counters: Record<string, number>;
}

/** Counts of work on the RDMA path, since the connection or transport began. */
export interface RdmaCounts {
  sends: number;
  inlineSends: number;
  signalledSends: number;
  /** Times that a write had to wait for the peer's credit. */
  creditStalls: number;
  /** Bytes copied into send buffers. */
  copiedBytesOut: number;
  /** Bytes copied out of receive buffers. */
  copiedBytesIn: number;
  /** Bytes that went with no copy: straight from an `allocate` buffer. */
  zeroCopyBytesOut: number;
  /** Bytes that came with no copy, from a region into an `allocate` buffer. */
  zeroCopyBytesIn: number;
  /** Pieces of writes from an `allocate` buffer that were copied after all, into the socket. */
  zeroCopyFallbacks: number;
  /** Bytes that went by the connection's TCP socket, since the peer's process was busy or this one was leaving. */
  socketBytesOut?: number;
}

export interface RdmaConnectionStats extends RdmaCounts {
  device: string;
  port: number;
  /** Bytes of receive buffers posted now. */
  windowBytes: number;
  /** The most that `windowBytes` has been. */
  peakWindowBytes: number;
  /** Bytes of pool memory that this connection holds now. */
  pinnedBytes: number;
  /** Bytes that the card pins besides, for its queue pair and its share of a completion queue. */
  queueBytes?: number;
}

export interface RdmaTransportStats extends RdmaCounts {
  /** Pinned by the whole process, worker threads included. */
  pinnedBytes: number;
  /** The most that the process will pin. */
  pinnedLimit: number;
  /** Peers turned away during set-up. */
  refused: number;
  /** Calls of `allocate` that gave an ordinary buffer, since no more memory could be pinned. */
  allocateFallbacks?: number;
}

export interface ConnectionStats {
  type: string;
  bytesRead: number;
  bytesWritten: number;
  rdma?: RdmaConnectionStats;
}

export interface TransportStats {
  type: string;
  /** Open now. */
  listeners: number;
  /** Open now. */
  connections: number;
  accepted: number;
  dialled: number;
  failedDials: number;
  /** Dials that a later member of a list carried because an earlier one failed. */
  fallbacks: number;
  bytesRead: number;
  bytesWritten: number;
  /** The RDMA ports that this transport has used. */
  ports: PortStats[];
  rdma?: RdmaTransportStats;
  /** For a list: each member's own figures. */
  members?: TransportStats[];
}
