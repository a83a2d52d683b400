import { VerblineError } from '@verbline/core/util/errors';
import { escapeText, nearest } from '@verbline/core/util/text';
import { carries, gidOfAddress, ownAddress } from '../device/gid.js';
import type { DeviceKind, Gid, PortInfo, Provider } from '../device/provider.js';
import type { VerbsSettings } from '../settings.js';

export type RdmaType = 'async+rdma' | 'async+iwarp';

const KIND_NAMES: Record<DeviceKind, string> = { infiniband: 'an InfiniBand', roce: 'a RoCE', iwarp: 'an iWARP' };
/** Reading every GID table is slow, and a client that cannot connect tends to try again at once. */
const SCAN_MILLISECONDS = 1000;

export function typeForKind(kind: DeviceKind): RdmaType {
  return kind === 'iwarp' ? 'async+iwarp' : 'async+rdma';
}

export interface PortGid {
  port: PortInfo;
  gid: Gid;
}

/** Relates addresses, interfaces and the settings to this host's RDMA ports, and explains what does not fit. */
export class PortResolver {
  #scan: { at: number; gids: PortGid[] } | undefined;
  #confirmed: { at: number; port: PortInfo } | undefined;

  constructor(
    readonly provider: Provider,
    readonly settings: VerbsSettings,
    private readonly type: RdmaType,
  ) {}

  /** The ports that the type and the settings allow. Throws if there is none. */
  candidates(): PortInfo[] {
    const { ms_async_rdma_device_name: name, ms_async_rdma_port_num: number } = this.settings;
    const all = this.provider.ports();
    const hintOfRemoval = 'See `rdma link` and `dmesg`, and listen or connect again once it is back.';
    if (all.length === 0) throw noDevice('This host no longer has an RDMA device', hintOfRemoval);
    const named = all.filter(({ device }) => name === '' || device === name);
    if (named.length === 0) throw this.#unknownDevice(name, all);
    const ofKind = named.filter(({ kind }) => typeForKind(kind) === this.type);
    if (ofKind.length === 0) throw this.wrongKind(named[0] as PortInfo);
    const ports = ofKind.filter(({ port }) => number === undefined || port === number);
    if (ports.length > 0) return ports;
    const known = ofKind.map(({ device, port }) => `${device} port ${port}`).join(', ');
    const hint = 'Name one of those, or remove the setting so that the address decides.';
    throw noDevice(`ms_async_rdma_port_num is ${number}, but there is only ${known}`, hint);
  }

  /** Every valid GID of every port, at most a second old. */
  scan(): PortGid[] {
    const recent = this.recentScan();
    if (recent) return recent;
    const gids = this.provider.ports().flatMap((port) => {
      return [...this.provider.gids(port.device, port.port)].map((gid) => ({ port, gid }));
    });
    this.#scan = { at: performance.now(), gids };
    return gids;
  }

  recentScan(): PortGid[] | undefined {
    return this.#scan && performance.now() - this.#scan.at < SCAN_MILLISECONDS ? this.#scan.gids : undefined;
  }

  /** The port beneath an address of this host, found through the GID tables and the interface's hardware address. */
  portBehind(address: string): PortInfo | undefined {
    const [raw, own] = [gidOfAddress(address) as Buffer, ownAddress(this.provider, address)];
    return this.scan().find(({ gid }) => gid.raw.equals(raw) || (own && carries(gid, own)))?.port;
  }

  /** Checks the port that rdma-cm chose for an address against the type and the settings. */
  confirm(device: string, number: number, address: string): PortInfo {
    const { ms_async_rdma_device_name: name, ms_async_rdma_port_num: wanted = number } = this.settings;
    const port = this.#portNamed(device, number);
    if (!port) throw this.noDevice(address);
    if (typeForKind(port.kind) !== this.type) throw this.wrongKind(port, address);
    if ((name === '' || name === device) && wanted === number) return port;
    const message = `${address} is on ${device} port ${number}, but the settings name ${name || device} port ${wanted}`;
    throw noDevice(
      message,
      'Use an address on that port, or remove ms_async_rdma_device_name and ms_async_rdma_port_num.',
    );
  }

  wrongKind({ device, kind }: PortInfo, address?: string): VerblineError {
    const subject = address === undefined ? device : `${address} is on ${device}, which`;
    const right = typeForKind(kind);
    const message = `${subject} is ${KIND_NAMES[kind]} device and needs ${right}, not ${this.type}`;
    return new VerblineError('ERR_VERBLINE_WRONG_DEVICE_KIND', message, { hint: `Set ms_type = ${right}.` });
  }

  /** For an address of this host that has no port of the right kind. */
  noDevice(address: string): VerblineError {
    const behind = this.portBehind(address);
    if (behind && typeForKind(behind.kind) !== this.type) return this.wrongKind(behind, address);
    const own = this.provider.addresses();
    const gids = this.scan().filter(({ port }) => typeForKind(port.kind) === this.type);
    const usable = own.flatMap((entry) => {
      const found = gids.find(({ gid }) => carries(gid, entry));
      return found && !entry.address.startsWith('fe80') ? [`${entry.address} (${found.port.device})`] : [];
    });
    const netdev = own.find((entry) => entry.address === address)?.netdev;
    const message = `The local address ${address}${netdev ? ` (${netdev})` : ''} has no RDMA device for ${this.type}`;
    if (usable.length > 0) return noDevice(message, `Use the network of one of these addresses: ${usable.join(', ')}.`);
    return noDevice(message, "Give the RDMA device's interface an address; `verbline devices` shows which it is.");
  }

  /** Listing the ports would be a third of the cost of each connection, and one port tends to serve many in a row. */
  #portNamed(device: string, number: number): PortInfo | undefined {
    const isIt = (port: PortInfo): boolean => port.device === device && port.port === number;
    const [last, now] = [this.#confirmed, performance.now()];
    if (last && isIt(last.port) && now - last.at < SCAN_MILLISECONDS) return last.port;
    const port = this.provider.ports().find(isIt);
    this.#confirmed = port && { at: now, port };
    return port;
  }

  #unknownDevice(name: string, all: readonly PortInfo[]): VerblineError {
    const names = [...new Set(all.map(({ device }) => device))];
    const behind = this.scan().find(({ gid }) => gid.netdev === name)?.port.device;
    const subject = `ms_async_rdma_device_name is ${escapeText(name)}, which`;
    const message = behind
      ? `${subject} is a network interface; its RDMA device is ${behind}`
      : `${subject} is not here; this host has ${names.join(', ')}`;
    const fitting = all.filter(({ kind }) => typeForKind(kind) === this.type).map(({ device }) => device);
    const guess = behind ?? nearest(name, fitting) ?? fitting[0] ?? names[0];
    return noDevice(message, `Remove the setting, so that the address decides, or set it to ${guess}.`);
  }
}

function noDevice(message: string, hint: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_NO_DEVICE', message, { hint });
}

export function samePort(one: PortInfo, other: PortInfo): boolean {
  return one.device === other.device && one.port === other.port;
}
