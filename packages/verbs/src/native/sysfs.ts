// What the kernel says of its RDMA devices. Reading it opens none of them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import type { DeviceKind, Gid, HostAddress, PortInfo } from '../device/provider.js';
import type { DeviceIdentity } from '../device/quirks.js';

const ROOT = '/sys/class/infiniband';
export const VERBS_CLASS = '/sys/class/infiniband_verbs';

/** Entries come and go with devices and addresses, and unused GID attributes refuse to be read. */
export function readText(path: string): string | undefined {
  try {
    return readFileSync(path, 'latin1').trim();
  } catch {
    return undefined;
  }
}

export function listFolder(path: string): string[] {
  try {
    return readdirSync(path);
  } catch {
    return [];
  }
}

/** Such as `uverbs0`. */
export function verbsNodeOf(device: string): string | undefined {
  return listFolder(VERBS_CLASS).find((name) => readText(`${VERBS_CLASS}/${name}/ibdev`) === device);
}

function withoutNumber(text: string | undefined): string {
  return text?.replace(/^\d+: /, '') ?? 'UNKNOWN';
}

export function readPorts(): PortInfo[] {
  return listFolder(ROOT).flatMap((device) => {
    const nodeType = withoutNumber(readText(`${ROOT}/${device}/node_type`));
    if (nodeType !== 'CA' && nodeType !== 'RNIC') return [];
    return listFolder(`${ROOT}/${device}/ports`).map((port) => {
      const folder = `${ROOT}/${device}/ports/${port}`;
      let kind: DeviceKind = 'iwarp';
      if (nodeType === 'CA') kind = readText(`${folder}/link_layer`) === 'InfiniBand' ? 'infiniband' : 'roce';
      return { device, port: Number(port), kind, state: withoutNumber(readText(`${folder}/state`)) };
    });
  });
}

function hexBytes(text: string): Buffer {
  return Buffer.from(text.replaceAll(':', ''), 'hex');
}

export function readGid(device: string, port: number, index: number): Gid | undefined {
  const folder = `${ROOT}/${device}/ports/${port}`;
  const text = readText(`${folder}/gids/${index}`);
  // An unused InfiniBand entry has the subnet's prefix and nothing else.
  if (!text || /^(0000|fe80)(:0000){7}$/.test(text)) return undefined;
  const netdev = readText(`${folder}/gid_attrs/ndevs/${index}`);
  const version = readText(`${folder}/gid_attrs/types/${index}`) === 'RoCE v2' ? 2 : 1;
  const isRoce = netdev !== undefined && (version === 2 || !readText(`${ROOT}/${device}/node_type`)?.endsWith('RNIC'));
  return { index, raw: hexBytes(text), netdev, roceVersion: isRoce ? version : undefined };
}

/** Tables have holes, so only the end of the table ends the search. */
export function* readGids(device: string, port: number): Generator<Gid> {
  const size = tableSize(device, port);
  for (let index = 0; index < size; index++) {
    const gid = readGid(device, port, index);
    if (gid) yield gid;
  }
}

function tableSize(device: string, port: number): number {
  // A path names its source GID in one byte, so later entries cannot be used.
  return Math.min(256, listFolder(`${ROOT}/${device}/ports/${port}/gids`).length);
}

export function readCounters(device: string, port: number): Record<string, number> {
  const counters: Record<string, number> = {};
  for (const group of ['counters', 'hw_counters']) {
    const folder = `${ROOT}/${device}/ports/${port}/${group}`;
    for (const name of listFolder(folder)) {
      const value = Number(readText(`${folder}/${name}`));
      if (name !== 'lifespan' && Number.isFinite(value)) counters[name] = value;
    }
  }
  return counters;
}

export function readAddresses(): HostAddress[] {
  return Object.entries(networkInterfaces()).flatMap(([label, entries = []]) => {
    const netdev = label.replace(/:.*/, '');
    const hardware = hexBytes(readText(`/sys/class/net/${netdev}/address`) ?? '');
    const portGid = hardware.length === 20 ? hardware.subarray(4) : undefined;
    return entries.map(({ address, cidr }) => ({ netdev, address, prefix: Number(cidr?.split('/')[1] ?? 0), portGid }));
  });
}

export function identify(device: string): DeviceIdentity {
  if (readText(`${ROOT}/${device}/node_desc`)?.startsWith('Software iWARP')) return { driver: 'siw' };
  if (existsSync(`${ROOT}/${device}/parent`)) return { driver: 'rxe' };
  return { driver: /^DRIVER=(.*)/m.exec(readText(`${ROOT}/${device}/device/uevent`) ?? '')?.[1] ?? 'unknown' };
}

export function isSoftwareDevice(device: string): boolean {
  return ['rxe', 'siw'].includes(identify(device).driver);
}
