// One open RDMA device. The addon implements it, and so does the tests' model.
// A call that fails throws an Error whose `code` is the errno's name, such as ENOMEM or EACCES.

export interface DeviceLimits {
  /** Requests in one queue. */
  maxQueueDepth: number;
  maxQueuePairs: number;
  maxCqEntries: number;
  maxRegions: number;
  /** The protocol uses one; this is for reports. */
  maxScatter: number;
  maxReadsIssued: number;
  maxReadsServed: number;
  /** What all queue pairs together may reserve, as on Chelsio cards. Absent or 0 if the driver does not say. */
  maxReadsServedInAll?: number;
}

export interface PortAttributes {
  active: boolean;
  /** 0 on Ethernet. */
  lid: number;
  /** Whether every path needs a global routing header, as on some InfiniBand virtual functions. */
  needsGrh: boolean;
  /** The active MTU in bytes, 256 to 4096. */
  mtu: number;
}

/** What `ibv_modify_qp` takes, with the MTU in bytes. A field that is present is part of the mask. */
export interface QpAttributes {
  state: 'init' | 'rtr' | 'rts' | 'error';
  /** Whether the peer may READ and WRITE through this queue pair, where a region allows it. */
  remoteAccess?: boolean;
  pkeyIndex?: number;
  port?: number;
  path?: Path;
  mtu?: number;
  remoteQpNumber?: number;
  receivePsn?: number;
  readsServed?: number;
  minRnrTimer?: number;
  sendPsn?: number;
  readsIssued?: number;
  ackTimeout?: number;
  retryCount?: number;
  rnrRetry?: number;
}

export interface Path {
  port: number;
  lid: number;
  serviceLevel: number;
  sourcePathBits?: number;
  staticRate?: number;
  /** Absent within one InfiniBand subnet. */
  global?: { gid: Uint8Array; sourceGidIndex: number; hopLimit: number; trafficClass: number; flowLabel: number };
}

export interface CompletionQueue {
  /** After its queue pairs. */
  destroy(): void;
}

export interface QueuePair {
  /** Names it in completions and events. Never used again on this device. */
  readonly id: number;
  /** Names it to the peer. */
  readonly number: number;
  /** The inline size that was granted. */
  readonly maxInline: number;
  /** What its queues pin, with its share of the completion queue. */
  readonly pinnedBytes: number;
  /** Requests that must each complete: the device counts those that it queues, and the poller those that it takes. */
  outstanding: number;
  modify(attributes: QpAttributes): void;
  /** For a path whose neighbour the kernel may take a second to look for. Let it settle before `destroy`. */
  modifyOffThread(attributes: QpAttributes, signal: AbortSignal): Promise<void>;
  /** Afterwards the device touches none of its buffers. Queued requests are dropped; completions may still be polled. */
  destroy(): void;
}

export interface QueuePairOptions {
  cq: CompletionQueue;
  /** The device's first by default. */
  protection?: ProtectionDomain;
  sendDepth: number;
  receiveDepth: number;
  /** More than the device has is EINVAL, or is lowered: see `maxInline`. */
  inline: number;
}

/** Registered memory. `release` may be called twice. */
export interface Region {
  release(): void;
}

/** Memory of our own. */
export interface PoolRegion extends Region {
  readonly bytes: Buffer;
}

export const MIN_SLOT_BYTES = 4096;
/** Larger slots mean fewer SENDs, and are used only by bulk traffic with memory to spare. */
export const USUAL_SLOT_BYTES = 64 * 1024;

/** Room for one message. */
export interface Slot {
  readonly region: PoolRegion;
  readonly offset: number;
  readonly size: number;
  /** Where the pool keeps it. Absent for a slot in a connection's own memory. */
  readonly block: object | undefined;
}

/** How a peer names the first byte of a region. */
export interface RemoteByte {
  address: number;
  key: number;
}

export interface ExposedRegion extends Region, RemoteByte {}

export interface AddressedRegion extends PoolRegion, RemoteByte {}

export const REMOTE_WRITE = 2;
export const REMOTE_READ = 4;

/** One besides the device's first. Its queue pairs, and their peers, reach only its own regions. */
export interface ProtectionDomain {
  allocate(length: number, ceiling: number, access: number): PoolRegion;
  /** As `Device.register`, with this remote access. */
  register(bytes: Uint8Array, access: number, ceiling: number | undefined): ExposedRegion;
  /** After its queue pairs. Releases its regions. */
  destroy(): void;
}

export const SIGNALLED = 1;
export const INLINE = 2;
export const READ = 8;
export const WRITE = 16;

/** Words for each entry of `Device.completions`: queue pair id, wrId, status, bytes received. */
export const COMPLETION_WORDS = 4;

/** The values of `ibv_wc_status` that the protocol tells apart. */
export const Status = {
  success: 0,
  localLength: 1,
  localProtection: 4,
  flushed: 5,
  remoteInvalidRequest: 9,
  remoteAccess: 10,
  retriesExceeded: 12,
  rnrRetriesExceeded: 13,
} as const;

export interface DeviceEvents {
  /** A completion came after `arm`, or `wake` was called. It is `PollLoop.step`, and says how to be called again. */
  completion(isAtTopLevel?: boolean): number;
  /** Called within `submit`. The failed request and the later ones of that queue pair were not posted. */
  postFailed(qpId: number, error: Error): void;
  /** The device put a queue pair in the error state. */
  queuePairFailed(qpId: number, reason: string): void;
  /** Nothing on this device works any more: it was removed, or a completion queue overran. */
  fatal(reason: string): void;
}

/**
 * Calls that pin memory take a `ceiling`, and fail with ENOMEM if the process's total (`Provider.pinnedBytes`) would
 * pass it. Registrations count in whole pages; queues count where the device keeps them in pinned memory.
 */
export interface Device {
  readonly limits: DeviceLimits;
  /** The unit in which memory is pinned. */
  readonly pageBytes: number;
  /** False once the process's credentials differ from those that opened the device. */
  credentialsHold(): boolean;
  /** False once it has been renamed or removed. */
  keepsName(): boolean;
  port(port: number): PortAttributes;

  createDomain(): ProtectionDomain;
  createCq(entries: number, ceiling: number): CompletionQueue;
  createQueuePair(options: QueuePairOptions, ceiling: number): QueuePair;
  /** By default with no remote access. */
  allocate(length: number, ceiling: number, access?: number): AddressedRegion;
  /**
   * Exactly these bytes, of a `SharedArrayBuffer` or of what `Provider.allocate` or `map` gave. A request's offset counts
   * from the start of `bytes.buffer`. Without a ceiling it does not count as pinned.
   */
  register(bytes: Uint8Array, ceiling?: number): Region;

  // These only queue a request. Even inline bytes are not read before `submit`. A work request's id is any 32-bit number.
  queueReceive(qp: QueuePair, wrId: number, region: PoolRegion, offset: number, length: number): void;
  queueSend(qp: QueuePair, wrId: number, region: Region, offset: number, length: number, flags: number): void;
  /** A READ or WRITE, as `flags` says, between a part of `region` and the peer's `address`. */
  queueTransfer(
    qp: QueuePair,
    wrId: number,
    flags: number,
    region: Region,
    offset: number,
    length: number,
    key: number,
    address: number,
  ): void;
  /** Posts what was queued, in order. */
  submit(): void;

  /** Filled by `poll`, and valid until the next one. */
  readonly completions: Uint32Array;
  /**
   * Polls every completion queue, and gives the number of entries. While all are empty it spins, with a yield before each
   * poll if it `yields`. It gives -1 if the event loop has other work.
   */
  poll(spinMicroseconds: number, yields: boolean): number;
  /** Asks for one `completion` event, for entries added from now on. Poll once more afterwards. */
  arm(): void;

  /** Asks for a `completion` event once timers and other I/O have had their turn. */
  wake(): void;

  /** Whether the device keeps the process alive. False at first. */
  setRef(keepAlive: boolean): void;
  /** Frees whatever is left, in dependency order. */
  close(): void;
}
