import type { Warning } from '@verbline/core/backend/backend';
import { nearest } from '@verbline/core/util/text';
import type { Catalog } from './catalog.js';
import { isOfOtherSubsystem, whyWithoutEffect } from './ceph-options.js';
import { OWN_PREFIX } from './keys.js';
import type { Assignment, Origin } from './origin.js';
import { located } from './problems.js';

const MAX_WARNINGS = 50;
const MAX_KEY_LENGTH = 100;

/** A file and the environment are shared with Ceph, so there only a key that is surely meant for us counts. */
function isMeantForUs(key: string, { layer, key: spelling }: Origin): boolean {
  if (/^(ms|public|cluster)_/.test(key) || spelling.startsWith(OWN_PREFIX) || key.startsWith('mstype')) return true;
  return (layer === 'code' || layer === 'command line') && !isOfOtherSubsystem(key);
}

function suggest(key: string, catalog: Catalog): string | undefined {
  const keys = [...catalog.keys()];
  const squeezed = key.replaceAll('_', '');
  return (
    nearest(key, keys) ?? keys.find((known) => squeezed.length > 5 && known.replaceAll('_', '').endsWith(squeezed))
  );
}

function describe(key: string, origin: Origin, catalog: Catalog): Warning {
  const reason = whyWithoutEffect(key);
  if (reason) {
    const message = located(origin, `${origin.key} has no effect here: ${reason}`);
    return { code: 'VERBLINE_NO_EFFECT', message, hint: 'Remove it, unless Ceph reads the same configuration.' };
  }
  const guess = key.length <= MAX_KEY_LENGTH ? suggest(key, catalog) : undefined;
  const fault = `${origin.key.slice(0, MAX_KEY_LENGTH)} is not a setting, and is ignored`;
  return {
    code: 'VERBLINE_UNKNOWN_SETTING',
    message: located(origin, guess ? `${fault}; did you mean ${guess}?` : fault),
    hint: guess ? `Write ${guess}, or remove it.` : '`verbline config show --all` lists the settings.',
  };
}

/** One warning for each key that is meant for us but does nothing. Keys that start with an `excused` text pass. */
export function unknownKeyWarnings(assigned: Map<string, Assignment>, catalog: Catalog, excused: string[]): Warning[] {
  return [...assigned]
    .filter(([key, { origin }]) => !catalog.has(key) && isMeantForUs(key, origin))
    .filter(([key]) => !excused.some((prefix) => key.startsWith(prefix)))
    .slice(0, MAX_WARNINGS)
    .map(([key, { origin }]) => describe(key, origin, catalog));
}
