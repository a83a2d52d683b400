import type { z } from 'zod';
import { NETWORKS, networkKey } from './keys.js';
import type { Problem } from './problems.js';

/** Settings that belong together, such as one backend's. */
export interface SettingGroup {
  title: string;
  schema: z.ZodObject;
  /** Whether each setting also has a form for one network. */
  perNetwork?: boolean;
  /** A further check of a value that its schema took. */
  check?(key: string, value: unknown): Omit<Problem, 'origin'> | undefined;
}

export interface Definition {
  group: SettingGroup;
  schema: z.ZodType;
  /** For the form for one network: the setting that holds where this one is not set. */
  inherits?: string;
}

/** The settings that exist, by key. Where groups share a key, the first defines it. */
export type Catalog = ReadonlyMap<string, Definition>;

export function createCatalog(groups: readonly SettingGroup[]): Catalog {
  const catalog = new Map<string, Definition>();
  const define = (key: string, definition: Definition): void => {
    if (!catalog.has(key)) catalog.set(key, definition);
  };
  for (const group of groups) {
    for (const [key, schema] of Object.entries(group.schema.shape)) {
      define(key, { group, schema });
      if (!group.perNetwork) continue;
      for (const network of NETWORKS) define(networkKey(key, network), { group, schema, inherits: key });
    }
  }
  return catalog;
}
