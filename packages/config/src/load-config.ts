import type { OpenOptions } from '@verbline/core';
import { checkObject, invalidArgument, nearest, warningSink } from '@verbline/core/internal';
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

const OPTIONS = ['file', 'name', 'cluster', 'env', 'args', 'settings', 'schemas', 'backends', 'onWarning'];

export function checkLoadOptions(options: LoadOptions): void {
  if (typeof options === 'string') throw invalidArgument("loadConfig's options", 'an object such as { file }', options);
  checkObject("loadConfig's options", options);
  const stray = Object.keys(options).find((option) => !OPTIONS.includes(option));
  if (stray !== undefined) {
    const guess = nearest(stray, OPTIONS);
    const hint = guess ? `Did you mean ${guess}?` : `A setting goes in { settings: { ${stray} } }.`;
    throw Object.assign(new TypeError(`loadConfig has no option ${stray}. ${hint}`), {
      code: 'ERR_INVALID_ARG_VALUE',
      hint,
    });
  }
  const { schemas = [] } = options;
  if (!Array.isArray(schemas) || schemas.some((schema) => !schema?.shape)) {
    throw invalidArgument('schemas', 'an array of zod objects', schemas);
  }
}

/** Reads every layer, and checks it against `groups` and the caller's own schemas. */
export async function loadWithGroups(options: LoadOptions, groups: readonly SettingGroup[]): Promise<LayeredConfig> {
  const own = (options.schemas ?? []).map(({ shape }) => ({ title: 'Program', settings: shape }));
  const catalog = createCatalog([...groups, ...own]);
  const config = new LayeredConfig(await readSources(options, catalog), catalog);
  const warn = warningSink(options.onWarning);
  for (const warning of config.warnings) warn(warning);
  return config;
}

/** The reader alone, which knows no settings but those in `schemas`. `verbline`'s `loadConfig` knows the transports'. */
export async function readConfig(options: LoadOptions = {}): Promise<Config> {
  checkLoadOptions(options);
  return loadWithGroups({ onWarning() {}, ...options }, []);
}
