// The port between the backends and a host's RDMA as a whole. Only `open` and `openCm` open anything.
import type { ProbeResult } from '@verbline/core';
import type { CmChannel } from './cm.js';
import type { Device, DeviceEvents } from './device.js';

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
  /** For IP over InfiniBand: the GID of the port beneath the interface. */
  portGid?: Buffer;
}

export interface Fabric {
  /** Says which piece is missing, if one is: addon, library, kernel support, device, provider or permission. */
  probe(needs: { cm: boolean; devices?: readonly string[] }): ProbeResult;
  ports(): PortInfo[];
  /** The valid entries in index order, read as they are asked for. */
  gids(device: string, port: number): Iterable<Gid>;
  gid(device: string, port: number, index: number): Gid | undefined;
  counters(device: string, port: number): Record<string, number>;
  addresses(): HostAddress[];

  /** RLIMIT_MEMLOCK in bytes; Infinity where it does not apply. */
  lockLimit(): number;
  /** Pinned through every device of this process, on any thread. */
  pinnedBytes(): number;

  open(device: string, events: DeviceEvents): Device;
  /** `onFailure` hears that events can no longer be fetched, such as EACCES. */
  openCm(onFailure: (error: Error) => void): CmChannel;
  /** For a listener, which has no device open. Returns the function that ends the watch. */
  watchRemoval?(device: string, onRemoved: () => void): () => void;

  /** The protocol's only clock. It must not keep the process alive. Returns the function that stops it. */
  every(milliseconds: number, tick: () => void): () => void;
}
