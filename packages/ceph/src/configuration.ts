import { LayeredConfig } from '@verbline/config/internal';
import type { Warning } from '@verbline/core';
import { invalidArgument } from '@verbline/core/internal';
import { loadConfig } from '@verbline/stack';
import { type Configured, configure } from '@verbline/stack/internal';

/** Monitors are on the public network, and on RDMA they speak Ceph's wire whatever our own connections speak. */
const CEPH_WIRE = { value: 'ceph', origin: { layer: 'code', key: 'ms_public_async_rdma_wire' } } as const;

/** The caller's configuration, or else the one that `ceph` would read. */
export async function configureClient(
  given: object | undefined,
  name: string | undefined,
  onWarning: (warning: Warning) => void,
): Promise<Configured> {
  if (given instanceof LayeredConfig && name !== undefined && name !== given.name) {
    throw invalidArgument('name', `left out, since the configuration was loaded for ${given.name}`, name);
  }
  const layers = given === undefined ? {} : { file: false as const, env: {}, settings: given };
  const load = () => loadConfig({ ...layers, name, onWarning });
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
