import { existsSync } from 'node:fs';
import type { Warning } from '@verbline/core';
import { errorCode, escapeText } from '@verbline/core/internal';
import type { Identity } from './identity.js';
import { parseIni } from './ini.js';
import { type JsonFile, parseJson } from './json.js';
import type { Assignment } from './origin.js';
import type { Problem } from './problems.js';
import { readTextFile, type TextFile } from './text-file.js';

export interface ConfigFile extends JsonFile {
  path: string;
  format: 'ini' | 'json';
  source: TextFile;
}

/** Ceph's search path. */
export const SEARCH_PATH = [
  '$data_dir/config',
  '/etc/ceph/$cluster.conf',
  '$home/.ceph/$cluster.conf',
  '$cluster.conf',
];

/** Reads the first of `paths` that exists. One that exists but cannot be read is an error, and is not passed over. */
export async function readFirstFile(paths: string[], required: boolean): Promise<ConfigFile | undefined> {
  const missing: unknown[] = [];
  for (const path of paths) {
    // Another user's home or data directory, as under sudo, cannot be looked into, and most likely holds no file.
    if (!required && !path.startsWith('/etc/') && !existsSync(path)) continue;
    try {
      return parseFile(path, await readTextFile(path));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ENOTDIR') throw error;
      missing.push(error);
    }
  }
  if (required && missing.length > 0) throw missing[0];
  return undefined;
}

function parseFile(path: string, source: TextFile): ConfigFile {
  const { text } = source;
  if (/\.json$/i.test(path) || text.trimStart().startsWith('{')) {
    return { path, format: 'json', source, ...parseJson(text) };
  }
  return { path, format: 'ini', source, ...parseIni(text) };
}

/** The entries that apply to a name, weakest first. */
export function entriesFor({ entries }: ConfigFile, { type, id }: Identity): ConfigFile['entries'] {
  return ['global', type, `${type}.${id}`].flatMap((name) => entries.filter(({ section }) => section === name));
}

export function fileAssignments(file: ConfigFile, identity: Identity): Assignment[] {
  return entriesFor(file, identity).map(({ key, value, line, section }) => ({
    value,
    origin: { layer: 'file', key, file: file.path, line, section },
  }));
}

export function fileProblems({ path, errors }: ConfigFile): Problem[] {
  const hint = 'Correct the line, or remove it.';
  return errors.map(({ line, message }) => ({ origin: { layer: 'file', key: '', file: path, line }, message, hint }));
}

/** A failed copy or template leaves such a file, and the defaults would then hold in silence. */
export function emptyFileWarnings(file: ConfigFile | undefined): Warning[] {
  if (!file || file.entries.length > 0) return [];
  const message = `${escapeText(file.path, 500)} sets nothing`;
  return [{ code: 'VERBLINE_EMPTY_FILE', message, hint: 'Check that this is the right file, and that it is whole.' }];
}
