import { VerblineError } from '@verbline/core';
import {
  formatGid,
  type Gid,
  gidOfAddress,
  type PortGid,
  type PortInfo,
  type PortResolver,
  portIsDown,
  samePort,
} from '@verbline/verbs';
import type { RdmaSettings } from './settings.js';

const MAX_REMEMBERED = 256;

/** Chooses the port and source GID for a connection that is set up over TCP. */
export class GidChooser {
  readonly #settings: RdmaSettings;
  readonly #resolver: PortResolver;
  readonly #byAddress = new Map<string, PortGid>();

  constructor(resolver: PortResolver, settings: RdmaSettings) {
    this.#settings = settings;
    this.#resolver = resolver;
  }

  /** Throws if the settings name a GID that this host does not have. */
  checkSettings(): void {
    this.#named(this.#resolver.candidates());
  }

  /** `address` is the local end of the TCP connection. */
  choose(address: string): PortGid {
    // Indexes move when a link flaps, so a remembered entry is read again.
    const known = this.#byAddress.get(address);
    const now = known && this.#resolver.provider.gid(known.port.device, known.port.port, known.gid.index);
    if (known && now?.raw.equals(known.gid.raw) && now.roceVersion === known.gid.roceVersion) return known;
    const chosen = this.#search(address);
    if (this.#byAddress.size >= MAX_REMEMBERED) this.#byAddress.clear();
    // An InfiniBand port keeps its GID when it goes down, and another port may then serve.
    if (chosen.port.kind === 'roce') this.#byAddress.set(address, chosen);
    return chosen;
  }

  #search(address: string): PortGid {
    const { ms_async_rdma_device_name: deviceName } = this.#settings;
    const ports = this.#accessible(this.#resolver.candidates());
    const named = this.#named(ports);
    const own = named.length === 1 ? undefined : this.#find(ports, gidOfAddress(address) as Buffer);
    if (own && named.length === 0) return own;
    if (named.length === 1) return named[0] as PortGid;

    const behind = own?.port ?? this.#resolver.portBehind(address);
    const preferred = ports.filter((port) => behind && samePort(port, behind));
    if (named.length > 0)
      return named.find(({ port }) => preferred.some((one) => samePort(one, port))) ?? (named[0] as PortGid);
    // The TCP connection may run on any network if the device is named, or has no addresses as on InfiniBand.
    const free = deviceName !== '' ? ports : behind ? preferred : ports.filter(({ kind }) => kind === 'infiniband');
    const port = [...preferred, ...free].find(({ state }) => state === 'ACTIVE');
    if (!port && free.length > 0) throw portIsDown(free[0] as PortInfo);
    const gid = port && (port.kind === 'infiniband' || deviceName !== '') ? this.#bestOn(port, address) : undefined;
    if (port && gid) return { port, gid };
    if (port) throw this.#noGid(`No GID fits the local address ${address}`, [port]);
    throw this.#resolver.noDevice(address);
  }

  /** A container sees every InfiniBand device of its host, though it may have been given only one. */
  #accessible(ports: PortInfo[]): PortInfo[] {
    if (ports.every(({ device }) => device === ports[0]?.device)) return ports;
    const usable = ports.filter(
      ({ device, kind }) =>
        kind !== 'infiniband' || this.#resolver.provider.probe({ cm: false, devices: [device] }).usable,
    );
    return usable.length > 0 ? usable : ports;
  }

  /** The entries that `local_gid` or `gid_idx` name; none if neither is set. */
  #named(ports: readonly PortInfo[]): PortGid[] {
    const { ms_async_rdma_local_gid: text, ms_async_rdma_gid_idx: index } = this.#settings;
    if (text !== '') {
      const found = this.#find(ports, gidOfAddress(text) as Buffer);
      if (!found) throw this.#noGid(`ms_async_rdma_local_gid is ${text}, which this host does not have`, ports);
      return [found];
    }
    if (index === undefined) return [];
    const entries = ports.flatMap((port) => {
      const gid = this.#resolver.provider.gid(port.device, port.port, index);
      return gid ? [{ port, gid }] : [];
    });
    if (entries.length === 0) throw this.#noGid(`ms_async_rdma_gid_idx is ${index}, which is an empty entry`, ports);
    return entries;
  }

  #find(ports: readonly PortInfo[], raw: Buffer): PortGid | undefined {
    const scanned = this.#resolver.recentScan();
    if (scanned && !scanned.some(({ gid }) => gid.raw.equals(raw))) return undefined;
    let second: PortGid | undefined;
    for (const port of ports) {
      for (const gid of this.#resolver.provider.gids(port.device, port.port)) {
        if (!gid.raw.equals(raw) || !this.#hasWantedVersion(gid)) continue;
        if (gid.roceVersion !== 1) return { port, gid };
        second ??= { port, gid };
      }
    }
    return second;
  }

  /** For a port that does not have the address itself: routable before link-local, v2 before v1, then its family. */
  #bestOn(port: PortInfo, address: string): Gid | undefined {
    if (port.kind === 'infiniband') return this.#resolver.provider.gid(port.device, port.port, 0);
    const wantsIPv4 = isIPv4Gid(gidOfAddress(address) as Buffer);
    const rank = ({ raw, roceVersion }: Gid): number =>
      (isLinkLocalGid(raw) ? 4 : 0) + (roceVersion === 2 ? 0 : 2) + (isIPv4Gid(raw) === wantsIPv4 ? 0 : 1);
    const gids = [...this.#resolver.provider.gids(port.device, port.port)].filter((gid) => this.#hasWantedVersion(gid));
    return gids.sort((one, other) => rank(one) - rank(other))[0];
  }

  #hasWantedVersion({ roceVersion }: Gid): boolean {
    const wanted = this.#settings.ms_async_rdma_roce_ver;
    return wanted === undefined || roceVersion === undefined || roceVersion === wanted + 1;
  }

  #noGid(fault: string, ports: readonly PortInfo[]): VerblineError {
    const onPorts = this.#resolver.scan().filter(({ port }) => ports.some((one) => samePort(one, port)));
    return new VerblineError('ERR_VERBLINE_NO_GID', `${fault}. Its GIDs: ${describeGids(onPorts)}`, {
      hint: 'Remove ms_async_rdma_local_gid, _gid_idx and _roce_ver, so that each host uses the GID of its own address.',
    });
  }
}

function isIPv4Gid(raw: Buffer): boolean {
  return raw.readBigUInt64BE(0) === 0n && raw.readUInt32BE(8) === 0xffff;
}

export function isLinkLocalGid(raw: Buffer): boolean {
  return raw.readUInt16BE(0) === 0xfe80;
}

export function describeGids(gids: readonly PortGid[]): string {
  const entries = gids.map(({ port, gid }) => {
    const notes = [gid.roceVersion && `RoCE v${gid.roceVersion}`, gid.netdev].filter(Boolean).join(', ');
    return `${port.device} index ${gid.index} is ${formatGid(gid.raw)}${notes ? ` (${notes})` : ''}`;
  });
  return entries.join('; ') || 'there are none';
}
