/** Names one resource of this thread. After it is closed, calls with it fail with EBADF. */
export type Handle = number;

export interface OpenedDevice {
  handle: Handle;
  limits: {
    maxQueueDepth: number;
    maxQueuePairs: number;
    maxCqEntries: number;
    maxRegions: number;
    maxScatter: number;
    maxReadsIssued: number;
    maxReadsServed: number;
    maxReadsServedInAll: number;
  };
  pageBytes: number;
  /** Whether registering memory hides its pages from child processes. */
  forkHidesPages: boolean;
  /** Requests for `post`, nine 32-bit words each: qp, kind, wrId, region, offset, length, key, address low and high. */
  requests: Buffer;
  /** Results of `poll`, four 32-bit words each: qp, wrId, status, length. */
  completions: Buffer;
}

export interface RawCmEvent {
  /** An `rdma_cm_event_type`. */
  type: number;
  status: number;
  /** For a connect request, the listener. */
  id: Handle;
  requestId?: Handle;
  data: Buffer;
}

export interface RawAddress {
  address: string;
  family: string;
  port: number;
}

/** Failures throw an Error with `code`, `errno` and `syscall`; wrong arguments throw a TypeError or RangeError. */
export interface Addon {
  /** Gives the loader's complaint, or nothing once the library is loaded. */
  loadLibrary(name: 'verbs' | 'cm'): string | undefined;
  /** The verbs nodes, such as `uverbs0`, of the devices that have a user-space provider. */
  listDevices(): string[];
  pinnedBytes(): number;
  /** Frees a resource and, first, all that depends on it. An unknown handle is ignored. */
  close(handle: Handle): void;
  /** For a device or a CM channel. */
  setRef(handle: Handle, keepAlive: boolean): void;
  /** For a device or a CM channel. */
  credentialsHold(handle: Handle): boolean;

  /** `onCompletion` is called again while it returns true. `onEvent` gets an `ibv_event_type`, and the queue pair that it concerns or 0. */
  openDevice(node: string, onCompletion: () => boolean, onEvent: (type: number, qp: Handle) => void): OpenedDevice;
  queryPort(device: Handle, port: number): { active: boolean; lid: number; needsGrh: boolean; mtu: number };
  /** A protection domain besides the device's first. Closing it closes its regions. */
  createDomain(device: Handle): Handle;
  createCq(device: Handle, entries: number, charge: number, ceiling: number): Handle;
  createQp(
    cq: Handle,
    sendDepth: number,
    receiveDepth: number,
    inline: number,
    charge: number,
    ceiling: number,
    domain?: Handle,
  ): { handle: Handle; number: number; maxInline: number };
  modifyQp(qp: Handle, attributes: object): void;
  /** Calls back with 0 or a negative errno. Closing the queue pair meanwhile waits for the call. */
  modifyQpOffThread(qp: Handle, attributes: object, callback: (status: number) => void): void;
  allocate(
    deviceOrDomain: Handle,
    length: number,
    ceiling: number,
    remoteWrite?: boolean,
  ): { handle: Handle; bytes: Buffer };
  /** Zeroed memory of no device, which counts as pinned until it is collected and its regions are closed. */
  allocateBuffer(length: number, ceiling: number): Buffer;
  /** The same, but it does not count as pinned. */
  mapBuffer(length: number): Buffer;
  /** Moves the bytes of either kind of buffer to new pages at the same address. Whatever holds the old ones sees no later write. */
  renewPages(bytes: Uint8Array): void;
  /** A region over all of either kind of buffer, with these remote `ibv_access_flags`. With a ceiling it counts as pinned. */
  registerBuffer(
    deviceOrDomain: Handle,
    bytes: Uint8Array,
    access: number,
    ceiling?: number,
  ): { handle: Handle; address: bigint; key: number };
  expose(device: Handle, bytes: Uint8Array, ceiling: number): { handle: Handle; address: bigint; key: number };
  createReadTarget(device: Handle, length: number, ceiling: number, remoteWrite: boolean): Handle;
  /** Closes the target and gives its bytes, whose memory is used again after garbage collection. */
  takeReadTarget(target: Handle): Buffer;
  /** Has the allocator keep up to 62 MiB of freed memory for later use. */
  keepFreedMemory(): void;
  prefaultHeap(length: number): void;
  /** Gives that back, and the memory that was kept for later read targets. */
  trim(device: Handle): void;
  /** Skips requests of queue pairs that are closed or whose post failed, and gives those failures. */
  post(device: Handle, count: number): (Error & { qp: Handle })[] | undefined;
  poll(device: Handle, spinMicroseconds: number, burst: number): number;
  /** Calls `onCompletion` in the event loop's next iteration. */
  wake(device: Handle): void;
  arm(device: Handle): void;

  cmOpen(onReadable: () => void): Handle;
  cmNextEvent(channel: Handle): RawCmEvent | undefined;
  cmCreateId(channel: Handle): Handle;
  /** `device` is the name under which libibverbs first saw it. */
  cmBinding(id: Handle): { device?: string; node?: string; port: number; local?: RawAddress; remote?: RawAddress };
  cmSetTrafficClass(id: Handle, trafficClass: number): void;
  /** Takes only the address's own IP version. */
  cmListen(id: Handle, host: string, port: number, backlog: number): void;
  cmResolveAddress(id: Handle, host: string, port: number, local: string | undefined, timeout: number): void;
  cmResolveRoute(id: Handle, timeout: number): void;
  cmAttributes(id: Handle, state: string): object;
  /** On a thread, a failure comes as an event. */
  cmConnect(id: Handle, parameters: object, onThread: boolean): void;
  /** A call that was still blocked then fails with ECANCELED. */
  cmCancelConnect(id: Handle): void;
  cmAccept(id: Handle, parameters: object): void;
  cmEstablish(id: Handle): void;
  cmReject(id: Handle, data: Uint8Array): void;
  cmDisconnect(id: Handle): void;
  /** Ends librdmacm's hold on devices that are being removed, and gives the number that it still holds. */
  cmReleaseRemoved(): number;
}

/** Both loaders throw an error with a `hint`, unless descriptors have run out. */
export function loadAddon(): Addon;

/** A second binary, for `async+shm`. A name is an abstract Unix socket's, without the leading zero byte. */
export interface ShmAddon {
  /**
   * Makes a set of sockets. `onSignal` is called when one may have an event, and again for as long as it returns true.
   * `events` has the results of `poll`, three 32-bit words each: socket, flags, unread bytes.
   */
  open(onSignal: () => boolean): { handle: Handle; events: Buffer };
  /** Closes a socket, or a set with all its sockets. */
  close(handle: Handle): void;
  setRef(set: Handle, keepAlive: boolean): void;
  /** Calls `onSignal` in the event loop's next iteration. */
  wake(set: Handle): void;
  /**
   * Gives the count of events. At 0, unless it `staysAwake`, each socket waits for its doorbell until its next `write`.
   * At -1 the event loop has other work, and the next call goes on with what is left of the spin.
   */
  poll(set: Handle, spinMicroseconds: number, staysAwake: boolean): number;
  keepFreedMemory(): void;

  listen(set: Handle, name: string): Handle;
  accept(listener: Handle): Handle | undefined;
  /** Gives nothing while the listener's backlog is full. */
  connect(set: Handle, ownName: string, peerName: string): Handle | undefined;
  peerName(socket: Handle): string;
  peerUid(socket: Handle): number;
  sendRefusal(socket: Handle, status: number): void;
  /** Makes and maps the connection's memory, and sends it with the status 0. */
  sendRings(socket: Handle, ringBytes: number): void;
  /** Gives the listener's status, if that has come. At 0 the memory is mapped. */
  receiveRings(socket: Handle): number | undefined;

  /** Says how many bytes fitted. If not all did, an event comes once there is room. `hasMore` lets them wait for the next. */
  write(socket: Handle, bytes: Uint8Array, offset: number, hasMore: boolean): number;
  /** Says how many it copied, of the unread bytes that `poll` has reported. */
  read(socket: Handle, target: Uint8Array): number;
  addState(socket: Handle, state: number): void;
  /** Frees the pages of the outgoing ring. False while the peer has yet to read from it. */
  trim(socket: Handle): boolean;
}

export function loadShmAddon(): ShmAddon;
