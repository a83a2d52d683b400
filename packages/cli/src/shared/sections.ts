import { entriesFor, type LayeredConfig } from '@verbline/config/internal';
import type { Warning } from '@verbline/core/backend/backend';
import { escapeText } from '@verbline/core/util/text';

/** A cluster's RDMA settings often stand under `[osd]`, so a check that is run with no `--name` would pass on TCP. */
export function unreadSection({ name, sources: { file, identity } }: LayeredConfig): Warning | undefined {
  if (!file || !identity) return undefined;
  const read = new Set(entriesFor(file, identity));
  const entry = file.entries.find(
    (each) => !read.has(each) && /^(mon|mgr|osd|mds)\b/.test(each.section) && /^(verbline_)?ms_/.test(each.key),
  );
  if (!entry) return undefined;
  const { line, key, section } = entry;
  return {
    code: 'VERBLINE_SECTION_NOT_READ',
    message: escapeText(`${file.path}:${line}: ${key} is under [${section}], which ${name} does not read`, 1000),
    hint: escapeText(`To check that daemon, add --name ${section.includes('.') ? section : `${section}.ID`}.`),
  };
}
