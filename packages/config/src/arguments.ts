import { normalizeKey } from './keys.js';
import type { Assignment, Origin } from './origin.js';
import type { Problem } from './problems.js';

export interface Arguments {
  assignments: Assignment[];
  problems: Problem[];
  /** The options that say which file to read, and as whom. */
  selectors: { conf?: string; name?: string; id?: string; cluster?: string };
}

const SHORT_OPTIONS = new Map(Object.entries({ c: 'conf', n: 'name', i: 'id', m: 'mon_host', k: 'keyring' }));
const SELECTORS = new Map<string, keyof Arguments['selectors']>([
  ['conf', 'conf'],
  ['name', 'name'],
  ['id', 'id'],
  ['user', 'id'],
  ['cluster', 'cluster'],
]);

function isOption(word: string): boolean {
  return /^--?[a-z]/i.test(word);
}

/** Reads `--key value`, `--key=value`, and for a switch `--key` or `--no-key`. */
export function parseArguments(
  words: readonly string[],
  source: Omit<Origin, 'key'>,
  takesText: (key: string) => boolean,
): Arguments {
  const result: Arguments = { assignments: [], problems: [], selectors: {} };
  const fail = (key: string, message: string) =>
    result.problems.push({ origin: { ...source, key }, message, hint: 'Write each option as --key value.' });
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    if (!isOption(word)) {
      // By position, since the word may be a secret.
      fail('', `word ${index + 1} is neither an option nor the value of one`);
      continue;
    }
    const [, spelling = '', attached] = /^--?([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    let key = SHORT_OPTIONS.get(spelling) ?? normalizeKey(spelling);
    const next = words[index + 1];
    let value = attached ?? (next === undefined || isOption(next) ? undefined : words[++index]);
    const selector = SELECTORS.get(key);
    if (value === undefined && (selector || takesText(key))) {
      fail(key, `--${spelling} needs a value`);
    } else if (selector) {
      result.selectors[selector] = value;
    } else {
      if (value === undefined) [key, value] = key.startsWith('no_') ? [key.slice(3), 'false'] : [key, 'true'];
      result.assignments.push({ value, origin: { ...source, key } });
    }
  }
  return result;
}
