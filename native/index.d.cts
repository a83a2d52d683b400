/** Names one resource of this thread. After it is closed, calls with it fail with EBADF. */
export type Handle = number;

/** Gives 1 to be called again after ticks and promises, 2 for that with no callback scope open, or 0. */
export type Step = (isAtTopLevel?: boolean) => number;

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
  /**
   * Requests for `post`, nine 32-bit words each: qp, kind, wrId, region, offset, length, key, address low and high.
   * The offset counts from the start of the region's ArrayBuffer, and its high bits are the upper half of the kind.
   */
  requests: Buffer;
  /** Results of `poll`, four 32-bit words each: qp, wrId, status, length. */
  completions: Buffer;
}

export interface RawRegion {
  handle: Handle;
  address: number;
  key: number;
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

  /** `onEvent` gets an `ibv_event_type`, and the queue pair that it concerns or 0. */
  openDevice(node: string, onCompletion: Step, onEvent: (type: number, qp: Handle) => void): OpenedDevice;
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
  /** `access` has the remote `ibv_access_flags`. */
  allocate(deviceOrDomain: Handle, length: number, ceiling: number, access: number): RawRegion & { bytes: Buffer };
  /** Zeroed memory of no device, which counts as pinned until it is collected and its regions are closed. */
  allocateBuffer(length: number, ceiling: number): Buffer;
  /** The same, but it does not count as pinned. */
  mapBuffer(length: number): Buffer;
  /** Moves the bytes of either kind of buffer to new pages at the same address. Whatever holds the old ones sees no later write. */
  renewPages(bytes: Uint8Array): void;
  /** A region over a view of either kind of buffer, or of a SharedArrayBuffer. With a ceiling it counts as pinned. */
  registerBuffer(deviceOrDomain: Handle, bytes: Uint8Array, access: number, ceiling?: number): RawRegion;
  /** Skips requests of queue pairs that are closed or whose post failed, and gives those failures. */
  post(device: Handle, count: number): (Error & { qp: Handle })[] | undefined;
  /** Gives the count of completions, or -1 if the event loop has other work. The next call goes on with that spin. */
  poll(device: Handle, spinMicroseconds: number, yields: boolean): number;
  /** Calls `onCompletion` in the event loop's next iteration. */
  wake(device: Handle): void;
  arm(device: Handle): void;

  /** Starts or stops a keepalive each second on a TCP socket. Gives the milliseconds since its peer last acknowledged. */
  probeSocket(fd: number, isOn: boolean): number;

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
   * Makes a set of sockets. `onSignal` is called when one may have an event.
   * `events` has the results of `poll`, three 32-bit words each: socket, flags, unread bytes.
   */
  open(onSignal: Step): { handle: Handle; events: Buffer };
  /** Closes a socket, or a set with all its sockets. */
  close(handle: Handle): void;
  setRef(set: Handle, keepAlive: boolean): void;
  /** Calls `onSignal` in the event loop's next iteration. */
  wake(set: Handle): void;
  /** Gives the count of events, or -1 if the event loop has other work. The next call goes on with that spin. */
  poll(set: Handle, spinMicroseconds: number): number;
  /** Leaves each socket to its doorbell until its next `write`, and polls once more. */
  arm(set: Handle): number;

  listen(set: Handle, name: string): Handle;
  accept(listener: Handle): Handle | undefined;
  /** Gives minus ECONNREFUSED if nobody listens, and minus EAGAIN while the backlog is full. */
  connect(set: Handle, peerName: string, ownName?: string): Handle;
  isListening(name: string): boolean;
  /** The address from which TCP would dial this one, if that is this host's. */
  localSource(address: string): RawAddress | undefined;
  peerName(socket: Handle): string;
  peerUid(socket: Handle): number;
  /** False if the peer has gone. */
  sendStatus(socket: Handle, status: number): boolean;
  /** Makes and maps the connection's memory, and sends it with the status 0. */
  sendRings(socket: Handle, ringBytes: number, awaitsStatus: boolean): void;
  /** Gives the peer's status, if that has come. At 0 the memory is mapped. */
  receiveStatus(socket: Handle): number | undefined;

  /** Says how many bytes fitted. If not all did, an event comes once there is room. `hasMore` lets them wait for the next. */
  write(socket: Handle, bytes: Uint8Array, offset: number, hasMore: boolean): number;
  /** Says how many it copied, of the unread bytes that `poll` has reported. */
  read(socket: Handle, target: Uint8Array): number;
  addState(socket: Handle, state: number): void;
  /** Frees the pages of the outgoing ring. False while the peer has yet to read from it. */
  trim(socket: Handle): boolean;

  mapBuffer(length: number): Buffer;
  /** Puts a new, zeroed file beneath what either addon's `mapBuffer` gave. Unless `isWritable`, only these bytes can change it. */
  share(bytes: Buffer, isWritable: boolean): Handle;
  /** The bytes keep their values, and have no more to do with what peers have mapped. */
  unshare(file: Handle, bytes: Buffer): void;
  sendRegion(socket: Handle, file: Handle): void;
  /** Maps the file that the peer has sent, until the socket closes. False if it sent none. */
  receiveRegion(socket: Handle, size: number, isWritable: boolean): boolean;
  /** False if the peer has closed, so that the copy may not count. */
  copyRegion(socket: Handle, bytes: Uint8Array, position: number, isWrite: boolean): boolean;
}

export function loadShmAddon(): ShmAddon;
