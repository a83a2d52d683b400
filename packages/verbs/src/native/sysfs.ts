// What the kernel says of its RDMA devices. Reading it opens none of them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { networkInterfaces } from 'node:os';
import { basename } from 'node:path';
import { lazyPort } from '@verbline/core/api/port-counters';
import type { PortStats } from '@verbline/core/api/stats';
import { isOutOfDescriptors, outOfDescriptors } from '../device/errors.js';
import type { DeviceKind, Gid, HostAddress, PortInfo } from '../device/provider.js';

const ROOT = '/sys/class/infiniband';
export const VERBS_CLASS = '/sys/class/infiniband_verbs';

/** Entries come and go with devices and addresses, and unused GID attributes refuse to be read. */
function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isOutOfDescriptors(error)) throw outOfDescriptors(error);
    return undefined;
  }
}

export function readText(path: string): string | undefined {
  // Only for UTF-8 does Node read in one call, with no buffer and no stat.
  return ifReadable(() => readFileSync(path, 'utf8').trim());
}

export function listFolder(path: string): string[] {
  return ifReadable(() => readdirSync(path)) ?? [];
}

/** Gives nothing if descriptors are short, for a caller that must not fail and has something to fall back on. */
export function tryRead<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (!isOutOfDescriptors(error)) throw error;
    return undefined;
  }
}

export function deviceOfNode(node: string): string | undefined {
  return readText(`${VERBS_CLASS}/${node}/ibdev`);
}

/** Such as `uverbs0`. */
export function verbsNodeOf(device: string): string | undefined {
  return listFolder(VERBS_CLASS).find((name) => deviceOfNode(name) === device);
}

function withoutNumber(text: string | undefined): string {
  return text?.replace(/^\d+: /, '') ?? 'UNKNOWN';
}

function nodeTypeOf(device: string): string {
  return withoutNumber(readText(`${ROOT}/${device}/node_type`));
}

/** Devices that offer only datagrams, and so none of the reliable connections that we use. */
export function readDatagramDevices(): string[] {
  return listFolder(ROOT).filter((device) => /^(unspecified|usNIC)/.test(nodeTypeOf(device)));
}

export function readPorts(): PortInfo[] {
  return listFolder(ROOT).flatMap((device) => {
    const nodeType = nodeTypeOf(device);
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
  // A path names its source GID in one byte, so later entries cannot be used.
  const size = Math.min(256, listFolder(`${ROOT}/${device}/ports/${port}/gids`).length);
  for (let index = 0; index < size; index++) {
    const gid = readGid(device, port, index);
    if (gid) yield gid;
  }
}

export function readPkeys(device: string, port: number): number[] {
  const folder = `${ROOT}/${device}/ports/${port}/pkeys`;
  return listFolder(folder).map((_, index) => Number(readText(`${folder}/${index}`) ?? 0));
}

/** Statistics must not fail for want of a descriptor, and so go without the counters then. */
export function portStats({ device, port }: PortInfo): PortStats {
  const files = (): string[] =>
    ['counters', 'hw_counters'].flatMap((group) => {
      const folder = `${ROOT}/${device}/ports/${port}/${group}`;
      return listFolder(folder).flatMap((name) => (name === 'lifespan' ? [] : `${folder}/${name}`));
    });
  const parse = (texts: (readonly [file: string, text: unknown])[] = []): PortStats['counters'] =>
    Object.fromEntries(texts.flatMap(([file, text]) => (Number(text) >= 0 ? [[basename(file), Number(text)]] : [])));
  const fetch = async (): Promise<PortStats['counters']> => {
    const texts: [string, unknown][] = [];
    // In turn, so that slow firmware holds one thread of the pool and not all.
    for (const file of tryRead(files) ?? []) texts.push([file, await readFile(file, 'utf8').catch(() => undefined)]);
    return parse(texts);
  };
  return lazyPort(device, port, () => parse(tryRead(() => files().map((file) => [file, readText(file)]))), fetch);
}

export function readAddresses(): HostAddress[] {
  // Short of descriptors this fails with the reason, which `networkInterfaces` would not give.
  listFolder(ROOT);
  return Object.entries(networkInterfaces()).flatMap(([label, entries = []]) => {
    const netdev = label.replace(/:.*/, '');
    const link = readLink(netdev);
    return entries.map(({ address, cidr }) => ({ netdev, address, prefix: Number(cidr?.split('/')[1] ?? 0), ...link }));
  });
}

/** An iWARP GID is the MAC address and ten zeros. It names no interface before Linux 6.6, and never a VLAN. */
function readLink(netdev: string): Pick<HostAddress, 'portGid' | 'pkey'> {
  const hardware = hexBytes(readText(`/sys/class/net/${netdev}/address`) ?? '');
  if (hardware.length === 6) return { portGid: Buffer.concat([hardware], 16) };
  if (hardware.length !== 20) return {};
  return { portGid: hardware.subarray(4), pkey: Number(readText(`/sys/class/net/${netdev}/pkey`)) || undefined };
}

export function driverOf(device: string): string {
  if (readText(`${ROOT}/${device}/node_desc`)?.startsWith('Software iWARP')) return 'siw';
  if (existsSync(`${ROOT}/${device}/parent`)) return 'rxe';
  // A subfunction's driver has its parent's name and a suffix.
  return /^DRIVER=([^.\n]*)/m.exec(readText(`${ROOT}/${device}/device/uevent`) ?? '')?.[1] ?? 'unknown';
}
