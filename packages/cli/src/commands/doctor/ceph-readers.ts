// Which of Ceph's programs would run on this host. Each reads other sections, and uses other addresses.
import { hostname } from 'node:os';
import { connectMonitors } from '@verbline/ceph';
import { loadClientConfig } from '@verbline/ceph/internal';
import {
  type Assignment,
  LayeredConfig,
  type NetworkName,
  parseMonHost,
  readSources,
  type Sources,
} from '@verbline/config/internal';
import { isWildcard } from '@verbline/core/util/address';
import type { ConfigOptions } from '@verbline/stack';
import { NetworkView, networkAddress } from '@verbline/stack/internal';
import { isOwnAddress, shortName } from '../../shared/this-host.js';
import { checkCeph } from './ceph-checks.js';
import { type HostFinding, note } from './finding.js';
import { thisMachine } from './machine.js';

const DAEMON_TYPES = ['mon', 'mgr', 'osd', 'mds'];
const MAX_READERS = 64;
const MONITOR_TIMEOUT = 5000;

/** What `ceph config set` has stored. A mask such as `host:node1` or `class:ssd` narrows its section. */
type Stored = { section: string; name: string; value: string; mask: string }[];

/** A file that verbline refuses has sources alone. */
type Loaded = { sources: Sources; catalog?: LayeredConfig['catalog'] };

/** Checks each of Ceph's programs on this host, and with `asksMonitors` also what the monitors have stored for them. */
export async function examineCeph(options: ConfigOptions<[]>, config: Loaded, asksMonitors: boolean) {
  const { sources, catalog = new Map() } = config;
  const notes: HostFinding[] = [];
  let stored: Stored = [];
  let basis = ", unless the monitors' own settings say otherwise";
  try {
    if (asksMonitors) [stored, basis] = [await readStored(options), ", with the monitors' own settings"];
  } catch (failure) {
    const message = `the settings that \`ceph config set\` keeps in the monitors were not read: ${(failure as Error).message}`;
    notes.push(note('ceph', message, 'Look for ms_ and _network options in `ceph config dump`.'));
  }
  for (const { section, name, mask } of stored) {
    if (name.startsWith('ms_') && !/^(host:[^/]*)?$/.test(mask))
      notes.push(note('ceph', `the monitors' ${name} for ${section}/${mask} was not checked`));
  }
  // With no name, a client and each kind of daemon too, so that no section is passed over.
  const names = [options.name, ...(options.name === undefined ? daemonNames(sources, stored) : [])];
  const readers = names.slice(0, MAX_READERS).map((name) => {
    const own = readSources({ ...options, file: sources.file?.path ?? false, name }, new Map());
    own.assignments.unshift(...storedFor(own, stored));
    const addresses = { public: addressOn('public', own, catalog), cluster: addressOn('cluster', own, catalog) };
    return { sources: own, addresses };
  });
  return [...checkCeph(thisMachine, readers, basis), ...notes];
}

/** A file that is named may be a draft, whose GID could abort a monitor on RDMA. So with one, this dials over TCP. */
async function readStored(options: ConfigOptions<[]>): Promise<Stored> {
  const settings = options.file === undefined ? {} : { ms_public_type: 'async+posix' };
  // A daemon's key may not read the settings, or be on this host yet.
  const name = options.name?.startsWith('client.') ? options.name : undefined;
  const config = await loadClientConfig({ ...options, name, settings, onWarning() {} });
  await using monitors = await connectMonitors(config, { timeout: MONITOR_TIMEOUT, onWarning() {} });
  return (await monitors.command({ prefix: 'config dump', format: 'json' }, { timeout: MONITOR_TIMEOUT })).json();
}

/** They are weaker than the file. A monitor has opened its network before it can read them. */
function storedFor({ identity }: Sources, stored: Stored): Assignment[] {
  const sections = identity?.type === 'mon' ? [] : ['global', identity?.type, `${identity?.type}.${identity?.id}`];
  const masks = ['', `host:${shortName(hostname())}`];
  return sections
    .flatMap((own) =>
      masks.flatMap((mask) => stored.filter((each) => each.section === own && each.mask.toLowerCase() === mask)),
    )
    .map(({ section, name: key, value }) => ({
      value,
      origin: { layer: 'file', key, file: `the monitors' ${section} ${key}` },
    }));
}

/** A daemon with a section of its own is this host's if its data, its name, its `host` or its address is here. */
function daemonNames({ file, identity }: Sources, stored: Stored): string[] {
  const host = shortName(hostname());
  const withData = new Map(DAEMON_TYPES.map((type) => [type, new Set(thisMachine.list(`/var/lib/ceph/${type}`))]));
  const entries = [...(file?.entries ?? []), ...stored.map((each) => ({ ...each, key: each.name }))];
  const own = entries.filter(({ section, key, value }) => {
    const [, type = '', id = ''] = /^(\w+)\.(\S+)$/.exec(section) ?? [];
    if (!DAEMON_TYPES.includes(type)) return false;
    if (key === 'host') return shortName(String(value)) === host;
    if (/^(public|cluster|mon)_addrv?$/.test(key)) return ownAddressIn(value) !== undefined;
    return shortName(id) === host || withData.get(type)?.has(`${identity?.cluster}-${id}`);
  });
  const named = [...new Set(own.map(({ section }) => section))];
  const others = DAEMON_TYPES.filter((type) => !named.some((name) => name.startsWith(`${type}.`)));
  return [...named, ...others.map((type) => `${type}.${host}`)];
}

/** A monitor binds its address in the monmap, for which its entry in mon_host stands where no network is set. */
function addressOn(network: NetworkName, sources: Sources, catalog: LayeredConfig['catalog']): string | undefined {
  try {
    const config = new LayeredConfig(sources, catalog);
    const { host, key } = networkAddress(new NetworkView(config, network));
    return key === undefined || isWildcard(host) ? ownAddressIn(config.get('mon_host')) : host;
  } catch {
    // Ceph may take a file that verbline refuses, and the network's own findings say why.
    return undefined;
  }
}

function ownAddressIn(list: unknown): string | undefined {
  return (parseMonHost(String(list)) ?? []).flat().find(({ host }) => isOwnAddress(host))?.host;
}
