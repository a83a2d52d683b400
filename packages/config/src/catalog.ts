import type { AnySetting } from '@verbline/core/backend/parse-settings';
import { NETWORKS, networkKey } from './keys.js';
import type { Problem } from './problems.js';

/** Settings that belong together, such as one backend's. */
export interface SettingGroup {
  title: string;
  settings: Record<string, AnySetting>;
  /** Whether each setting also has a form for one network. */
  perNetwork?: boolean;
  /** A further check of a value that its setting took. */
  check?(key: string, value: unknown): Omit<Problem, 'origin'> | undefined;
}

export interface Definition {
  group: SettingGroup;
  setting: AnySetting;
  /** For the form for one network: the setting that holds where this one is not set. */
  inherits?: string;
}

/** The settings that exist, by key. Where groups share a key, the first defines it. */
export type Catalog = ReadonlyMap<string, Definition>;

export function createCatalog(groups: readonly SettingGroup[]): Catalog {
  const catalog = new Map<string, Definition>();
  for (const group of groups) {
    for (const [key, setting] of Object.entries(group.settings)) {
      for (const form of [key, ...(group.perNetwork ? NETWORKS.map((network) => networkKey(key, network)) : [])]) {
        if (!catalog.has(form)) catalog.set(form, { group, setting, inherits: form === key ? undefined : key });
      }
    }
  }
  return catalog;
}
