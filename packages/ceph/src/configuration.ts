import type { LoadOptions } from '@verbline/config';
import { createCatalog, formatOrigin, LayeredConfig, type Problem, readSources } from '@verbline/config/internal';
import type { Warning } from '@verbline/core';
import { escapeText, invalidArgument } from '@verbline/core/internal';
import { type Configured, configure, createRegistry, settingGroups } from '@verbline/stack/internal';

/** Monitors are on the public network, and on RDMA they speak Ceph's wire whatever our own connections speak. */
const CEPH_WIRE = { value: 'ceph', origin: { layer: 'code', key: 'ms_public_async_rdma_wire' } } as const;

/** Whom to dial, how and as whom. To guess at one of these could reach the wrong cluster, or weaken the login. */
const ESSENTIAL = /^(verbline_.*|ms_(public_)?type|ms_mon_client_mode|mon_host.*|monmap|key.*|auth_.*|)$/;

/**
 * As `loadConfig`, but a bad value in the file leaves the default, as it does in Ceph, unless a client depends on it. A
 * cluster's file has options for its daemons, and `ceph` works whatever they say.
 */
export async function loadClientConfig(
  options: LoadOptions & { onWarning(warning: Warning): void },
): Promise<LayeredConfig> {
  const catalog = createCatalog(settingGroups(createRegistry(), { open: false }));
  const sources = await readSources(options, catalog);
  const load = (): LayeredConfig => {
    try {
      return new LayeredConfig(sources, catalog);
    } catch (error) {
      const { problems = [] } = error as { problems?: Problem[] };
      const harmless = problems.filter(({ origin }) => origin.layer === 'file' && !ESSENTIAL.test(origin.key));
      const others = sources.assignments.filter(({ origin: { layer, key } }) =>
        harmless.every(({ origin }) => layer !== 'file' || key !== origin.key),
      );
      if (others.length === sources.assignments.length) throw error;
      sources.assignments = others;
      for (const { origin, message } of harmless) {
        const text = escapeText(`${formatOrigin(origin)}: ${message}; the default is used`, 1000);
        options.onWarning({ code: 'VERBLINE_BAD_VALUE', message: text, hint: 'Correct the value, or remove it.' });
      }
      return load();
    }
  };
  const config = load();
  for (const warning of config.warnings) options.onWarning(warning);
  return config;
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
  const sources = {
    ...config.sources,
    assignments: [...monitorsGidIndex(config), ...config.sources.assignments, CEPH_WIRE],
  };
  return { config: new LayeredConfig(sources, config.catalog), registry };
}

/** A monitor aborts on a GID that does not match its own, so an index that is set for monitors alone is our default. */
function monitorsGidIndex({ sources: { file } }: LayeredConfig): LayeredConfig['sources']['assignments'] {
  const entry = file?.entries.findLast(
    ({ section, key }) => /^mon($|\.)/.test(section) && key === 'ms_async_rdma_gid_idx',
  );
  if (!file || !entry) return [];
  const { key, value, line, section } = entry;
  return [{ value, origin: { layer: 'file', key, file: file.path, line, section } }];
}
