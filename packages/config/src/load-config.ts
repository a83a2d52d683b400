import type { OpenOptions } from '@verbline/core/transport/open-backend';
import { checkKeys, invalidArgument } from '@verbline/core/util/arguments';
import { warningSink } from '@verbline/core/util/diagnostics';
import type { z } from 'zod';
import { createCatalog, type SettingGroup } from './catalog.js';
import { type Config, LayeredConfig } from './config.js';
import { monitorSpecs } from './monitor-settings.js';
import { readSources, type SourceOptions } from './sources.js';

export interface LoadOptions extends SourceOptions, OpenOptions {
  /** The program's own settings, which are then read, typed and checked like the rest. */
  schemas?: readonly z.ZodObject[];
}

export const monitorGroup: SettingGroup = { title: 'Ceph monitors', settings: monitorSpecs };

const isText = (value: unknown): boolean => typeof value === 'string';
const OPTIONS: Record<string, [expected: string, fits: (value: unknown) => boolean]> = {
  file: [
    'a path, a file URL or false',
    (file) => file === false || file instanceof URL || (isText(file) && file !== ''),
  ],
  name: ['a string', isText],
  cluster: ['a string', isText],
  env: ['an object', (env) => typeof env === 'object' && env !== null],
  args: ['an array of strings', (args) => Array.isArray(args) && args.every(isText)],
  schemas: ['an array of zod objects', (schemas) => Array.isArray(schemas) && schemas.every((schema) => schema?.shape)],
};
const OPTION_NAMES = [...Object.keys(OPTIONS), 'settings', 'backends', 'onWarning'];

export function checkLoadOptions(options: LoadOptions): void {
  if (typeof options === 'string') throw invalidArgument("loadConfig's options", 'an object such as { file }', options);
  checkKeys("loadConfig's options", options, OPTION_NAMES, (key) => `A setting goes in { settings: { ${key} } }.`);
  for (const [option, [expected, fits]] of Object.entries(OPTIONS)) {
    const value = options[option as keyof LoadOptions];
    if (value !== undefined && !fits(value))
      throw invalidArgument(option, expected, option === 'args' ? typeof value : value);
  }
}

/** Reads every layer, and checks it against `groups` and the caller's own schemas. Unless it `searches`, a file must be named. */
export function loadWithGroups(options: LoadOptions, groups: readonly SettingGroup[], searches = true): LayeredConfig {
  const own = (options.schemas ?? []).map(({ shape }) => ({ title: 'Program', settings: shape }));
  const catalog = createCatalog([...groups, ...own]);
  const config = new LayeredConfig(readSources(options, catalog, searches), catalog);
  const warn = warningSink(options.onWarning);
  for (const warning of config.warnings) warn(warning);
  return config;
}

/** The reader alone, which knows no settings but those in `schemas`. `verbline`'s `loadConfig` knows the transports'. */
export async function readConfig(options: LoadOptions = {}): Promise<Config> {
  checkLoadOptions(options);
  return loadWithGroups({ onWarning() {}, ...options }, []);
}
