import { existsSync } from 'node:fs';
import type { VerblineError, Warning } from '@verbline/core';
import { escapeText } from '@verbline/core/util/text';
import type { Identity } from './identity.js';
import { type ParsedFile, parseIni } from './ini.js';
import { parseJson } from './json.js';
import type { Assignment } from './origin.js';
import type { Problem } from './problems.js';
import { readTextFile, type TextFile } from './text-file.js';

export interface ConfigFile extends ParsedFile<unknown> {
  path: string;
  format: 'ini' | 'json';
  source: TextFile;
  /** What to add to a hint about the file. */
  advice: string;
}

/** Ceph's search path. */
export const SEARCH_PATH = [
  '$data_dir/config',
  '/etc/ceph/$cluster.conf',
  '$home/.ceph/$cluster.conf',
  '$cluster.conf',
];

/** Reads the first of `paths` that exists. One that exists but cannot be read is an error, and is not passed over. */
export function readFirstFile(paths: string[], required: boolean): ConfigFile | undefined {
  const missing: unknown[] = [];
  const advice = required ? '' : " The file was found on Ceph's search path; CEPH_CONF=/dev/null does without it.";
  for (const path of paths) {
    // Another user's home or data directory, as under sudo, cannot be looked into, and most likely holds no file.
    if (!required && !path.startsWith('/etc/') && !existsSync(path)) continue;
    try {
      const source = readTextFile(path);
      const isJson = /\.json$/i.test(path) || source.text.trimStart().startsWith('{');
      return { path, source, advice, format: isJson ? 'json' : 'ini', ...(isJson ? parseJson : parseIni)(source.text) };
    } catch (error) {
      const { code, hint } = error as VerblineError;
      if (code !== 'ENOENT' && code !== 'ENOTDIR') throw Object.assign(error as Error, { hint: hint + advice });
      missing.push(error);
    }
  }
  if (required && missing.length > 0) throw missing[0];
  return undefined;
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
  if (!file || file.entries.length > 0 || file.path === '/dev/null') return [];
  const message = `${escapeText(file.path, 500)} sets nothing`;
  return [{ code: 'VERBLINE_EMPTY_FILE', message, hint: 'Check that this is the right file, and that it is whole.' }];
}
