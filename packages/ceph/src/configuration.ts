import type { LoadOptions } from '@verbline/config';
import {
  type Assignment,
  CephValues,
  cephTransport,
  checkLoadOptions,
  createCatalog,
  formatOrigin,
  LayeredConfig,
  type Problem,
  readSources,
  type Sources,
} from '@verbline/config/internal';
import type { Warning } from '@verbline/core/backend/backend';
import { invalidArgument } from '@verbline/core/util/arguments';
import { escapeText, splitList } from '@verbline/core/util/text';
import { type Configured, configure, createRegistry, settingGroups } from '@verbline/stack/internal';

/** Monitors are on the public network, and on RDMA they speak Ceph's wire whatever our own connections speak. */
const CEPH_WIRE = { value: 'ceph', origin: { layer: 'code', key: 'ms_public_async_rdma_wire' } } as const;

/** A monitor aborts on a GID that does not fit its own, and resets at a SEND that is larger than its buffers. */
const OF_THE_PATH = /_async_rdma_(gid_idx|local_gid|roce_ver|device_name|port_num|pkey|mtu|buffer_size)$/;
/** These tell our own connections to differ from Ceph's. And a client never listens, so it needs no usable ports. */
const NOT_FOR_MONITORS = /^verbline_ms_(public_)?(type|async_rdma_cm)$|_bind_port_(min|max)$/;

/** Whom to dial, how and as whom. To guess at one of these could reach the wrong cluster, or weaken the login. */
const ESSENTIAL = /^(verbline_.*|ms_(public_)?type|ms_mon_client_mode|mon_host.*|monmap|key.*|auth_.*|)$/;

/**
 * As `loadConfig`, but a bad value in the file leaves the default, as it does in Ceph, unless a client depends on it. A
 * cluster's file has options for its daemons, and `ceph` works whatever they say.
 */
export async function loadClientConfig(
  options: LoadOptions & { onWarning(warning: Warning): void },
): Promise<LayeredConfig> {
  checkLoadOptions(options);
  const catalog = createCatalog(settingGroups(createRegistry(), { open: false }));
  const sources = readSources(options, catalog);
  const load = (): LayeredConfig => {
    try {
      return new LayeredConfig(sources, catalog);
    } catch (error) {
      const { problems = [] } = error as { problems?: Problem[] };
      const before = sources.assignments;
      for (const { origin, message } of problems.filter((problem) => problem.origin.layer === 'file')) {
        const isSame = (other: Problem['origin']): boolean => other.layer === 'file' && other.key === origin.key;
        const bad = sources.assignments.findLast((each) => isSame(each.origin));
        const value = asCephReads(origin.key, String(bad?.value));
        if (!bad || value === bad.value || (value === '' && ESSENTIAL.test(origin.key))) continue;
        sources.assignments = sources.assignments.flatMap((each) => {
          if (!isSame(each.origin)) return [each];
          return each === bad && value !== '' ? [{ ...each, value }] : [];
        });
        const text = escapeText(`${formatOrigin(origin)}: ${message}; ${value || 'the default'} is used`, 1000);
        options.onWarning({ code: 'VERBLINE_BAD_VALUE', message: text, hint: 'Correct the value, or remove it.' });
      }
      if (sources.assignments === before) throw error;
      return load();
    }
  };
  const config = load();
  for (const warning of config.warnings) options.onWarning(warning);
  return config;
}

/** What Ceph makes of a value that we refuse: TCP for a type that it does not know, and a list's known words. */
function asCephReads(key: string, text: string): string {
  if (/^ms_(public_)?type$/.test(key)) return cephTransport(text) === 'async+posix' ? 'async+posix' : '';
  const known = /^auth_(supported|client_required)$/.test(key) ? ['cephx', 'none'] : [];
  if (key === 'ms_mon_client_mode') known.push('secure', 'crc');
  return splitList(text)
    .filter((word) => known.includes(word))
    .join(' ');
}

/** The caller's configuration, or else the one that `ceph` would read. */
export async function configureClient(
  given: object | undefined,
  name: string | undefined,
  onWarning: (warning: Warning) => void,
): Promise<Configured> {
  if (given instanceof LayeredConfig && name !== undefined && name !== given.name) {
    throw invalidArgument('name', `left out, since the configuration was loaded for ${given.name}`, name);
  }
  const load = () =>
    loadClientConfig({ ...(given === undefined ? {} : { file: false, env: {}, settings: given }), name, onWarning });
  const { config, registry } = configure(given instanceof LayeredConfig ? given : await load(), undefined, onWarning);
  const sources = { ...config.sources, assignments: [...forMonitors(config.sources), CEPH_WIRE] };
  return { config: new LayeredConfig(sources, config.catalog), registry };
}

/** The path to a monitor comes only from what Ceph's own client would read, or from plain keys given to this client. */
function forMonitors(sources: Sources): Assignment[] {
  const ceph = new CephValues(sources);
  const isGiven = ({ origin }: Assignment): boolean =>
    ['code', 'command line'].includes(origin.layer) && origin.key.startsWith('ms_async_');
  const own = sources.assignments
    .filter(({ origin }) => !NOT_FOR_MONITORS.test(origin.key))
    .filter((each) => !OF_THE_PATH.test(each.origin.key) || ceph.takes(each) || isGiven(each));
  // An index that is set for the monitors alone is our default.
  const index = sources.file?.entries.findLast(
    ({ section, key, notAsCeph }) => /^mon($|\.)/.test(section) && key === 'ms_async_rdma_gid_idx' && !notAsCeph,
  );
  if (!index) return own;
  const { key, value, line, section } = index;
  return [{ value, origin: { layer: 'file', key, file: sources.file?.path, line, section } }, ...own];
}
