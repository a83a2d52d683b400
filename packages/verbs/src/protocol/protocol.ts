// What a wire protocol is, and all that it may call. It does no I/O of its own and reads no clock.
import type { RdmaConnectionStats, RdmaCounts } from '@verbline/core';
import type { Carrier, ReceiveBuffer } from '@verbline/core/internal';
import type { ExposedRegion, PoolRegion, ReadTarget, Region, RemoteRange, Slot } from '../device/device.js';

/** A work request's id holds its kind, since a failed completion does not, and below that its number. */
export const WrKind = { receive: 0x1_0000, send: 0x2_0000, read: 0x3_0000, probe: 0x4_0000 } as const;
export const WR_NUMBER = 0xffff;

/** The two queues of a queue pair. Requests are posted together, at the end of the poller's step. */
export interface WorkQueues {
  readonly depth: number;
  /** The largest SEND that may go inline. */
  readonly inline: number;
  /** Pinned for the life of the connection. */
  readonly memory: PoolRegion;
  /** Where this connection's part begins: 0, unless its plan lets it share a page. */
  readonly memoryOffset: number;
  receive(wrId: number, region: PoolRegion, offset: number, length: number): void;
  send(wrId: number, region: Region, offset: number, length: number, flags: number): void;
  read(wrId: number, target: Region, from: RemoteRange): void;
  /** A signalled READ or WRITE, as `flags` says. */
  transfer(
    wrId: number,
    flags: number,
    region: Region,
    offset: number,
    length: number,
    key: number,
    address: number,
  ): void;
  /** An empty READ, which the peer's device answers with no credit and no help from its process. */
  probe(wrId: number): void;
  requestFlush(): void;
  /** Ends the connection, since one of its ends has closed it. */
  disconnect(): void;
}

/** Pinned memory that connections share. Each call gives nothing when memory is short. */
export interface SharedMemory {
  /** The most that this connection may hold in receive slots, and that all connections together may. */
  readonly maxWindow: number;
  readonly receiveLimit: number;
  /** No write below this size goes by READ. */
  readonly readFromBytes: number;
  /** What this connection holds now. */
  readonly sendBytes: number;
  readonly receiveBytes: number;
  /** Above `USUAL_SLOT_BYTES`, the slot may be of that size. */
  takeSend(size: number): Slot | undefined;
  giveSend(slot: Slot): void;
  takeReceive(size: number): Slot | undefined;
  giveReceive(slot: Slot): void;
  /** The region that `bytes` lies in, if it came from `allocate`. Its offsets are those of `bytes.buffer`. */
  regionOf(bytes: Buffer): Region | undefined;
  /** Whether a write of this size is better advertised than copied. */
  prefersRead(length: number): boolean;
  expose(bytes: Buffer): ExposedRegion | undefined;
  createReadTarget(length: number): ReadTarget | undefined;
}

export type HandshakeKind = 'request' | 'accept';

/** What the queue pair must be told. */
export interface QpParameters {
  /** READs in flight, both issued and served. */
  reads: number;
  rnrRetry: number;
  /** The largest path MTU that this end allows. */
  maxMtu: number;
  /** Absent if the protocol does not negotiate it. */
  mtu?: number;
}

/** The members that `Pipe` has too mean the same here. */
export interface Protocol {
  readonly received: ReceiveBuffer;
  readonly counts: RdmaCounts;
  /** Our own, until `agree` has the peer's too. */
  readonly parameters: QpParameters;
  /** Whether the connection may be handed to the program. */
  readonly isEstablished: boolean;
  /** Whether it only waits for its last bytes to be taken. */
  readonly isClosing: boolean;
  readonly peerEnded: boolean;
  readonly pendingWrites: number;
  /** Whether `advance` has work: pending writes, or completed ones that are buffered. */
  readonly hasUnsent: boolean;
  /** Whether a write waits for the peer's process. While it does, `checkPeer` is called often. */
  readonly waitsForPeer?: boolean;
  readonly progress: number;
  readonly isShutDown: boolean;
  readonly holdsBuffers: boolean;
  readonly endsByReset: boolean;
  /** The likely causes of a reset, if they are not TCP's. */
  readonly resetHint?: string;

  /** Whether it serves a region and carries no bytes. The dialling end then has a `carrier`. */
  readonly isOneSided?: boolean;
  readonly carrier?: Carrier;

  /** Our record for the set-up, followed by what the connector has to add. */
  handshake(kind: HandshakeKind, suffix?: Uint8Array): Buffer;
  /** Takes the peer's record. */
  agree(kind: HandshakeKind, record: Buffer): void;
  /** Must come before the peer can know of the queue pair. */
  postReceives(): void;
  /** At the dialling end, once the queue pair can send. */
  start(): void;

  /** Copies a small chunk into a message, if nothing waits ahead of it. Says whether it did. */
  tryWrite?(chunk: Buffer): boolean;
  /** Only queues the chunk. */
  write(chunk: Buffer): void;
  /** Sends as much of the queued writes as it can. */
  advance(): void;
  shutdown(): void;
  close(): void;
  setKeepAliveInterval?(seconds?: number): void;

  /** Takes a successful completion, and gives the bytes that it moved. Throws if the peer broke the rules. */
  complete(wrId: number, length: number): number;
  /** Queues all that should be sent now. Afterwards `received` borrows nothing. */
  flush(): void;
  /** Follows the posting of what `flush` queued. Says whether that made room for a write that waits. */
  submitted?(): boolean;
  /** Says whether the peer has been silent since the last call, so that `advance` will now buffer writes. */
  checkPeer?(): boolean;
  /** Gives the reason once the peer counts as gone. */
  tick?(): string | undefined;
  /** After the queue pair is destroyed. What has arrived stays to be read. */
  release(): void;
  window(): Pick<RdmaConnectionStats, 'windowBytes' | 'peakWindowBytes' | 'pinnedBytes'>;
}

export function zeroCounts(): RdmaCounts {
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
  };
}
