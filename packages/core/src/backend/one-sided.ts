// What `verbline/rma` and a driver with RDMA READ and WRITE ask of each other. Other drivers ignore all of it.
import type { Transport } from '../api/contract.js';
import { warningSink } from '../util/diagnostics.js';
import type { Warning } from './backend.js';

export const SECRET_BYTES = 16;

/** One read or write of a region. A carrier moves it in pieces, in order. Offsets count from the start of `buffer`. */
export interface Transfer {
  readonly isWrite: boolean;
  readonly buffer: Uint8Array;
  readonly position: number;
  readonly length: number;
  /** False once it has failed, and no more of it may start. */
  isWanted(): boolean;
  /** Takes bytes of a write. Only straight after `isWanted`. */
  copyTo(target: Buffer, at: number, offset: number, length: number): void;
  /** Gives bytes of a read, which are dropped if it has failed. */
  copyFrom(source: Buffer, at: number, offset: number, length: number): void;
  /** Counts the pieces for which a device uses `buffer` itself. The call settles only while there are none. */
  lend(): void;
  takeBack(): void;
  /** So many more bytes have arrived. */
  advance(length: number): void;
}

/** A peer's way to a region. It lasts as long as its connection, and uses no buffer after that has closed. */
export interface Carrier {
  readonly size: number;
  readonly isWritable: boolean;
  start(transfer: Transfer): void;
}

/** The owner's end of RDMA, for one listener. */
export interface RegionDevice {
  /** Zeroed memory that outlives every registration of it. */
  createMemory(size: number): Buffer;
  /** The function that it returns disconnects the peers, and resolves once the device can no longer reach `memory`. */
  expose(memory: Buffer, isWritable: boolean): () => Promise<void>;
}

/** A driver that takes this accepts only peers of regions, and serves them by itself. */
export interface RegionService {
  readonly devices: Set<RegionDevice>;
  /** Throws the reason for a refusal. The peer counts against its region's limit until `leave`. */
  admit(secret: Buffer): { memory: Buffer; leave(): void };
}

/** What a listen and a dial carry besides their usual options. */
export type OneSidedListen = { oneSided?: RegionService };
export type OneSidedDial = { /** The region's secret. */ oneSided?: Buffer };

/** Marks a connection that a driver made for `oneSided`, which carries no bytes. For a dialler, it holds the `Carrier`. */
export const CARRIER = Symbol('carrier');

export interface RegionSettings {
  maxPeers: number;
  /** In milliseconds. */
  callTimeout: number;
  readyTimeout: number;
  warn(warning: Warning): void;
}

export const DEFAULT_REGION_SETTINGS: RegionSettings = {
  maxPeers: 1024,
  callTimeout: 20_000,
  readyTimeout: 10_000,
  warn: warningSink(undefined),
};

export const REGION_SETTINGS = Symbol('region settings');

export function regionSettingsOf(transport: Transport): RegionSettings {
  return (transport as { [REGION_SETTINGS]?: RegionSettings })[REGION_SETTINGS] ?? DEFAULT_REGION_SETTINGS;
}
