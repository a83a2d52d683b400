// A host's RDMA as a whole. Only `open` and `openCm` open anything.
import type { Socket } from 'node:net';
import type { PortStats, ProbeResult } from '@verbline/core';
import type { dialTcp, listenTcp } from '@verbline/core/transport/tcp';
import type { CmChannel } from './cm.js';
import type { Device, DeviceEvents } from './device.js';
import type { Quirks } from './quirks.js';

/** Time passes only in ticks, so a stall of our own event loop counts as one tick and is not blamed on a peer. */
export const TICK_MILLISECONDS = 250;
/** How long pinned memory may lie unused before it is given back, first by its window and then by the pool. */
export const SPARE_TICKS = 6;

export function ticksOf(seconds: number): number {
  return Math.ceil((seconds * 1000) / TICK_MILLISECONDS);
}

export type DeviceKind = 'infiniband' | 'roce' | 'iwarp';

export interface PortInfo {
  device: string;
  port: number;
  kind: DeviceKind;
  /** As sysfs words it: `ACTIVE`, `DOWN`, `INIT`. */
  state: string;
}

export interface Gid {
  index: number;
  /** 16 bytes. RoCE holds an IPv4 address as `::ffff:a.b.c.d`; iWARP holds the MAC address. */
  raw: Buffer;
  /** 1 or 2 on RoCE. */
  roceVersion: number | undefined;
  netdev: string | undefined;
}

export interface HostAddress {
  netdev: string;
  address: string;
  /** The length of its subnet's prefix. */
  prefix: number;
  /** The GID that an InfiniBand or iWARP port beneath the interface has, going by its hardware address. */
  portGid?: Buffer;
  /** For IP over InfiniBand: the key of the interface's partition. */
  pkey?: number;
}

export interface Provider {
  /** Says which piece is missing, if one is: addon, library, kernel support, device, provider or permission. */
  probe(needs: { cm: boolean; devices?: readonly string[] }): ProbeResult;
  ports(): PortInfo[];
  /** The kernel's driver, such as `mlx5_core`, `rxe` or `siw`. */
  driverOf(device: string): string;
  /** The valid entries in index order, read as they are asked for. */
  gids(device: string, port: number): Iterable<Gid>;
  gid(device: string, port: number, index: number): Gid | undefined;
  /** An InfiniBand port's partition keys, by index. */
  pkeys(device: string, port: number): number[];
  /** Reads the counters when they are first looked at. */
  portStats(port: PortInfo): PortStats;
  addresses(): HostAddress[];

  /** RLIMIT_MEMLOCK in bytes; Infinity where it does not apply. */
  lockLimit(): number;
  /** Pinned through every device of this process, on any thread. */
  pinnedBytes(): number;
  /** Zeroed memory that counts as pinned until it is collected. Fails with ENOMEM if the total would pass `ceiling`. */
  allocate(length: number, ceiling: number): Buffer;
  /** Zeroed memory that a domain can register, and that does not count as pinned by itself. */
  map(length: number): Buffer;
  /** Moves such memory to new pages, once it is registered nowhere. Only for a device that `lendsPages`. */
  renewPages?(bytes: Buffer): void;

  open(device: string, events: DeviceEvents, quirks?: Quirks): Device;
  /** `onFailure` hears that events can no longer be fetched, such as EACCES. */
  openCm(onFailure: (error: Error) => void): CmChannel;
  /** For a listener, which has no device open. Returns the function that ends the watch. */
  watchRemoval?(device: string, onRemoved: () => void): () => void;

  /** The host's TCP, which carries set-ups. */
  dialTcp: typeof dialTcp;
  listenTcp: typeof listenTcp;
  /** Starts or stops asking the peer's kernel for signs of life. Gives the seconds since the last. */
  probeSocket(socket: Socket, isOn: boolean): number;

  /** The protocol's only clock. It must not keep the process alive. Returns the function that stops it. */
  every(milliseconds: number, tick: () => void): () => void;
}
