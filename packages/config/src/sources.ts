import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readSetting } from '@verbline/core/backend/parse-settings';
import { checkObject, invalidArgument } from '@verbline/core/util/arguments';
import { parseArguments } from './arguments.js';
import type { Catalog } from './catalog.js';
import { type ConfigFile, fileAssignments, fileProblems, readFirstFile, SEARCH_PATH } from './config-file.js';
import { builtInVariables, expand, type Identity, parseName } from './identity.js';
import { normalizeKey, OWN_PREFIX, withoutOwnPrefix } from './keys.js';
import type { Assignment } from './origin.js';
import type { Problem } from './problems.js';

export interface SourceOptions {
  /** A ceph.conf or JSON file; `false` for none. By default `CEPH_CONF`, or else the first in Ceph's search path. */
  file?: string | URL | false;
  /** Such as `'osd.3'`, which reads `[global]`, `[osd]` and `[osd.3]`. `'client.admin'` by default. */
  name?: string;
  /** `$cluster`. By default the base name of `file` if that ends in `.conf`, or else `'ceph'`. */
  cluster?: string;
  /** `process.env` by default. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Options as on Ceph's command line, such as `['--ms-type', 'async+rdma']`. */
  args?: readonly string[];
  /** The strongest layer. */
  settings?: object;
}

/** All that the layers say, unchecked. */
export interface Sources {
  /** Absent for settings that were given in code alone. */
  identity?: Identity;
  /** Absent where metavariables are not expanded. */
  variables?: ReadonlyMap<string, string>;
  file?: ConfigFile;
  /** Weakest first. */
  assignments: Assignment[];
  problems: Problem[];
}

export function codeSources(settings: object): Sources {
  checkObject('settings', settings);
  if (Array.isArray(settings) || settings instanceof Promise || settings instanceof Map) {
    throw invalidArgument('settings', 'a plain object, or what loadConfig resolved to', settings.constructor);
  }
  const assignments = Object.entries(settings)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]): Assignment => ({ value, origin: { layer: 'code', key: normalizeKey(key) } }));
  return { assignments: ownKeysLast(assignments), problems: [] };
}

export function readSources(options: SourceOptions, catalog: Catalog, searches = true): Sources {
  const { env = process.env, args = [], settings = {} } = options;
  const takesText = (key: string): boolean => {
    const definition = catalog.get(withoutOwnPrefix(key));
    return definition !== undefined && typeof readSetting(definition.setting, '1').value === 'string';
  };
  const words = env.CEPH_ARGS?.split(/\s+/).filter(Boolean) ?? [];
  const cephArgs = parseArguments(words, { layer: 'environment', variable: 'CEPH_ARGS' }, takesText);
  const commandLine = parseArguments(args, { layer: 'command line' }, takesText);

  const { conf, cluster } = { ...cephArgs.selectors, ...commandLine.selectors };
  const given = options.file instanceof URL ? fileURLToPath(options.file) : (options.file ?? conf);
  const name = [options, commandLine.selectors, cephArgs.selectors].map(nameIn).find((found) => found !== undefined);
  const identity = { ...parseName(name ?? 'client.admin'), cluster: options.cluster ?? cluster ?? 'ceph' };
  const list = given === false ? undefined : (given ?? (env.CEPH_CONF || undefined));
  const searching = builtInVariables(identity, env.HOME);
  const paths = (list === undefined ? (searches ? SEARCH_PATH : []) : candidates(list))
    .filter((path) => searching.has('data_dir') || !path.startsWith('$data_dir'))
    .map((path) => expand(path, (variable) => searching.get(variable)));
  const file = given === false ? undefined : readFirstFile(paths, list !== undefined);
  if (file?.path.endsWith('.conf') && (options.cluster ?? cluster) === undefined) {
    identity.cluster = basename(file.path, '.conf');
  }

  const layers = [
    file ? fileAssignments(file, identity) : [],
    cephArgs.assignments,
    environmentAssignments(env),
    commandLine.assignments,
    codeSources(settings).assignments,
  ];
  return {
    identity,
    variables: builtInVariables(identity, env.HOME),
    file,
    assignments: layers.flatMap(ownKeysLast),
    problems: [...(file ? fileProblems(file) : []), ...cephArgs.problems, ...commandLine.problems],
  };
}

function nameIn({ name, id }: { name?: string; id?: string }): string | undefined {
  if (id === undefined) return name;
  return `${name === undefined ? 'client' : parseName(name).type}.${id}`;
}

/** The whole text comes first, since a comma may be part of a path. */
function candidates(list: string): string[] {
  const members = list.split(/[,;]/).map((path) => path.trim());
  return [...new Set([list, ...members.filter(Boolean)])];
}

function environmentAssignments(env: NonNullable<SourceOptions['env']>): Assignment[] {
  const own = Object.keys(env).filter((variable) => variable.startsWith(OWN_PREFIX.toUpperCase()));
  // An empty variable is how shells and service managers say "not set".
  return ['CEPH_KEYRING', ...own]
    .filter((variable) => env[variable])
    .map((variable) => {
      const key = variable === 'CEPH_KEYRING' ? 'keyring' : withoutOwnPrefix(normalizeKey(variable));
      return { value: env[variable], origin: { layer: 'environment', key, variable } };
    });
}

function ownKeysLast(assignments: Assignment[]): Assignment[] {
  const rank = ({ origin }: Assignment) => Number(origin.key.startsWith(OWN_PREFIX));
  return assignments.toSorted((one, other) => rank(one) - rank(other));
}
