// What `verbline/rma` and a driver that reaches a peer's memory ask of each other. Other drivers ignore all of it.
import type { Socket } from 'node:net';
import type { Connection } from '../api/contract.js';

export const SECRET_BYTES = 16;
/** Bounds how long an aborted call, or a keepalive probe, waits behind one request. */
export const MAX_TRANSFER_BYTES = 1024 * 1024;

/** One range that is read or written. */
export interface Transfer {
  readonly isWrite: boolean;
  readonly buffer: Uint8Array;
  readonly position: number;
  readonly length: number;
  /** Ask before each use of `buffer`. Once it is false, advance the transfer over what has not started. */
  isWanted(): boolean;
  /** Counts the requests for which a device uses `buffer` itself. The call settles only while there are none. */
  lend(): void;
  takeBack(): void;
  /** So many more bytes have arrived. */
  advance(length: number): void;
}

/** Moves transfers in order, beginning after the caller has returned. It uses no buffer once its connection has closed. */
export interface Carrier {
  start(transfer: Transfer): void;
}

/** A region's memory, where the region did not bring its own. */
export interface RegionMemory {
  /** Zeroed at first. */
  readonly bytes: Buffer;
  /** Called once the peers are disconnected. With `isLent` it moves to new pages, since the kernel may still send the old. */
  close(isLent: boolean): void;
  /** Lets the peer map it, if it is on this host. */
  offer?(connection: Connection): void;
}

/** A driver whose peers can map a region. */
export interface MemorySharing {
  /** `bytes` is from a device's `createMemory`, and is not yet in use. */
  share(size: number, isWritable: boolean, bytes?: Buffer): RegionMemory;
  /** Gives nothing unless the owner has made an offer on this connection. */
  attach(connection: Connection, size: number, isWritable: boolean): Carrier | undefined;
}

/** The owner's end of RDMA, for one listener. */
export interface RegionDevice {
  createMemory(size: number): RegionMemory;
  /** The function that it returns disconnects the peers, ends the device's access, and says whether pages were lent. */
  expose(memory: Buffer, isWritable: boolean): () => Promise<boolean>;
}

/** A driver that takes this accepts only peers of regions, and serves their reads and writes by itself. */
export interface RegionService {
  readonly devices: Set<RegionDevice>;
  /** Gives the region's memory, or throws the reason for a refusal. */
  admit(secret: Buffer): Buffer;
}

/** What a listen and a dial carry besides their usual options. */
export type OneSidedListen = { oneSided?: RegionService };
export type OneSidedDial = { /** The region's secret. */ oneSided?: Buffer };

/** Marks a connection that a driver made for `oneSided`. It carries no bytes itself, and lives and dies with its socket. */
export const ONE_SIDED = Symbol('one-sided');
export type OneSidedConnection = { [ONE_SIDED]?: { socket: Socket; carrier: Carrier | undefined } };
