// Which of Ceph's programs would read the file on this host. Each reads other sections, and uses other addresses.
import { hostname, networkInterfaces } from 'node:os';
import {
  type LayeredConfig,
  type NetworkName,
  parseMonHost,
  readSources,
  type Sources,
} from '@verbline/config/internal';
import { isWildcard } from '@verbline/core/internal';
import { type ConfigOptions, loadConfig } from '@verbline/stack';
import { configure, NetworkView, networkAddress } from '@verbline/stack/internal';
import type { Machine } from './machine.js';

const DAEMON_TYPES = ['mon', 'mgr', 'osd', 'mds'];
const MAX_READERS = 64;

export interface CephReader {
  sources: Sources;
  /** This host's address on each network, where it is known. */
  addresses: Partial<Record<NetworkName, string>>;
}

/** The one that `options` name. With no name, a client and each kind of daemon too, so that no section is passed over. */
export async function findReaders(
  machine: Machine,
  options: ConfigOptions<[]>,
  sources: Sources,
): Promise<CephReader[]> {
  const names = [options.name, ...(options.name === undefined ? daemonNames(machine, sources) : [])];
  const readers: CephReader[] = [];
  for (const name of names.slice(0, MAX_READERS)) {
    const own = { ...options, file: sources.file?.path ?? (false as const), name, onWarning() {} };
    // Ceph may take a file that verbline refuses.
    const config = await loadConfig(own).catch(() => undefined);
    const addresses = config ? addressesOf(configure(config, undefined, () => {}).config) : {};
    readers.push({ sources: await readSources(own, new Map()), addresses });
  }
  return readers;
}

/** A daemon with a section of its own is this host's if its data, its name, its `host` or its address is here. */
function daemonNames({ list }: Machine, { file, identity }: Sources): string[] {
  const short = (name: string): string | undefined => name.toLowerCase().split('.', 1)[0];
  const [host, local] = [short(hostname()), localAddresses()];
  const own = (file?.entries ?? []).filter(({ section, key, value }) => {
    const [, type = '', id = ''] = /^(\w+)\.(\S+)$/.exec(section) ?? [];
    if (!DAEMON_TYPES.includes(type)) return false;
    if (key === 'host') return short(String(value)) === host;
    if (/^(public|cluster|mon)_addrv?$/.test(key)) return hostsIn(value).some((each) => local.includes(each));
    return short(id) === host || list(`/var/lib/ceph/${type}`).includes(`${identity?.cluster}-${id}`);
  });
  const named = [...new Set(own.map(({ section }) => section))];
  const others = DAEMON_TYPES.filter((type) => !named.some((name) => name.startsWith(`${type}.`)));
  return [...named, ...others.map((type) => `${type}.${host}`)];
}

/** A monitor binds its address in the monmap, for which its entry in mon_host stands where no network is set. */
function addressesOf(config: LayeredConfig): CephReader['addresses'] {
  const local = localAddresses();
  const asMonitor = hostsIn(config.get('mon_host')).find((host) => local.includes(host));
  const addressOn = (network: NetworkName): string | undefined => {
    try {
      const { host, key } = networkAddress(new NetworkView(config, network));
      return key === undefined || isWildcard(host) ? asMonitor : host;
    } catch {
      // The network's own findings say why.
      return undefined;
    }
  };
  return { public: addressOn('public'), cluster: addressOn('cluster') };
}

function hostsIn(list: unknown): string[] {
  return (parseMonHost(String(list)) ?? []).flat().map(({ host }) => host);
}

function localAddresses(): string[] {
  return Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
}
