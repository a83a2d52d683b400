import { parseMsType } from '@verbline/core/backend/ms-type';
import type { Diagnostic } from './ceph-syntax.js';
import { acceptedByCeph, cephTransport } from './ceph-values.js';
import type { LayeredConfig } from './config.js';
import { entriesFor } from './config-file.js';
import { OWN_PREFIX, withoutOwnPrefix } from './keys.js';

/** The lines of the configuration's file that apply to its name, and that Ceph would read in another way. */
export function cephDifferences(config: LayeredConfig): Diagnostic[] {
  const { file, identity } = config.sources;
  if (file?.format !== 'ini' || !identity) return [];
  const entries = entriesFor(file, identity).filter(({ key }) => config.catalog.has(withoutOwnPrefix(key)));
  return entries
    .sort((one, other) => one.line - other.line)
    .flatMap(({ key, value, line, notAsCeph }) => {
      const remedy = 'Write sections and keys in lower case, with underscores and plain quotes.';
      const found = notAsCeph
        ? { message: `Ceph ${notAsCeph}`, remedy }
        : diagnoseValue(key, value as string, line, config);
      return found ? [{ ...found, message: `${file.path}:${line}: ${found.message}` }] : [];
    });
}

function diagnoseValue(key: string, text: string, line: number, config: LayeredConfig): Diagnostic | undefined {
  const accepted = acceptedByCeph(key);
  if (!accepted) return { message: `Ceph has no ${key}, and ignores it`, remedy: 'Nothing, if that is meant.' };
  const written = config.origin(key)?.line === line ? config.get(key) : undefined;
  if (!accepted.test(text)) {
    const remedy = written === undefined ? 'Correct or remove the line.' : `Write ${key} = ${written}.`;
    return { message: `Ceph rejects "${text}" for ${key}, and keeps its default`, remedy };
  }
  if (/^ms_(public_|cluster_)?type$/.test(key) && written !== undefined) return diagnoseType(key, text);
  if (key === 'ms_async_rdma_type' && written === 'iwarp' && text !== written) {
    return { message: `Ceph runs InfiniBand or RoCE for "${text}"`, remedy: `Write ${key} = iwarp.` };
  }
  return undefined;
}

function diagnoseType(key: string, text: string): Diagnostic | undefined {
  const theirs = cephTransport(text);
  if (text.includes('$') || theirs === parseMsType(text).join(',')) return undefined;
  return {
    message: theirs ? `Ceph runs ${theirs} for "${text}"` : `Ceph cannot start with "${text}"`,
    remedy: `If Ceph reads this file too, write ${OWN_PREFIX}${key} = ${text}, which it ignores.`,
  };
}
