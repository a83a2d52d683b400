import type { Config, LoadOptions } from '@verbline/config';
import { checkLoadOptions, codeSources, createCatalog, LayeredConfig, loadWithGroups } from '@verbline/config/internal';
import type { Backend, Warning } from '@verbline/core/backend/backend';
import type { BackendRegistry } from '@verbline/core/backend/registry';
import { createRegistry } from './built-in.js';
import { settingGroups } from './setting-groups.js';

export interface Configured {
  config: LayeredConfig;
  registry: BackendRegistry;
}

const registries = new WeakMap<Config, BackendRegistry>();

export function load(options: LoadOptions & { backends?: readonly Backend[] }, searches = true): LayeredConfig {
  checkLoadOptions(options);
  const registry = createRegistry(options.backends);
  const config = loadWithGroups(options, settingGroups(registry, { open: options.backends === undefined }), searches);
  registries.set(config, registry);
  return config;
}

/** Checks settings or a loaded configuration against all backends, and warns of what has not been said before. */
export function configure(
  given: object,
  backends: readonly Backend[] | undefined,
  warn: (warning: Warning) => void,
): Configured {
  const loaded = given instanceof LayeredConfig ? given : undefined;
  const known = (loaded && registries.get(loaded)?.outside) ?? [];
  const registry = createRegistry(known.length > 0 ? [...known, ...(backends ?? [])] : backends);
  const own = settingGroups(registry, { open: false });
  const callers = new Set([...(loaded?.catalog.values() ?? [])].map(({ group }) => group));
  const config = new LayeredConfig(loaded?.sources ?? codeSources(given), createCatalog([...own, ...callers]));
  const said = new Set(loaded?.warnings.map(({ message }) => message));
  for (const warning of config.warnings) if (!said.has(warning.message)) warn(warning);
  registries.set(config, registry);
  return { config, registry };
}
