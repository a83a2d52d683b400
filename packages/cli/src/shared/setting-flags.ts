import { normalizeKey } from '@verbline/config/internal';
import { nearest } from '@verbline/core/util/text';
import type { Command } from 'commander';
import { usageError } from './report.js';

/** The settings that may be given as flags, and whether each is true or false, and so needs no value. */
export type SettingKinds = ReadonlyMap<string, 'boolean' | 'value'>;

const BOOLEAN_WORD = /^(true|false|yes|no|on|off|0|1|automatic)$/i;

/** Parts `--ms-type async+rdma` and `--ms_type=async+rdma` from the arguments that the command itself declares. */
export function splitSettingFlags(
  command: Command,
  args: readonly string[],
  kinds: SettingKinds,
): { settings: Record<string, string>; rest: string[] } {
  const options = [command, ...command.commands].flatMap((each) => each.options);
  // A command that takes any words judges the unknown flags among them itself.
  const takesAny = command.registeredArguments.some(({ variadic }) => variadic);
  const settings: Record<string, string> = {};
  const rest: string[] = [];
  const words = [...args];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '--') return { settings, rest: [...rest, word, ...words] };
    const [, flag = word, inline] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
    const own = options.find(({ long, short }) => flag === long || flag === short);
    if (own || !flag.startsWith('--') || flag === '--help') {
      rest.push(word, ...(own?.required && inline === undefined ? words.splice(0, 1) : []));
      continue;
    }
    const key = normalizeKey(flag.slice(2)).replace(/^verbline_/, '');
    if (inline === undefined && key.startsWith('no_') && kinds.get(key.slice(3)) === 'boolean') {
      settings[key.slice(3)] = 'false';
      continue;
    }
    const kind = kinds.get(key);
    if (kind) settings[key] = inline ?? takeValue(flag, kind, words);
    else if (takesAny) rest.push(word);
    else {
      const known = [...options.map(({ long }) => long ?? ''), '--help', ...[...kinds.keys()].map(toFlag)];
      const guess = nearest(toFlag(key), known);
      const hint = guess ? `Did you mean ${guess}?` : `See 'verbline ${command.name()} --help'.`;
      throw usageError(`${flag} is neither an option of this command nor a setting`, hint);
    }
  }
  return { settings, rest };
}

function takeValue(flag: string, kind: 'boolean' | 'value', words: string[]): string {
  const [next] = words;
  if (kind === 'boolean' && !BOOLEAN_WORD.test(next ?? '')) return 'true';
  if (next === undefined || next.startsWith('--')) throw usageError(`${flag} needs a value`, `Write ${flag} VALUE.`);
  return words.shift() as string;
}

function toFlag(key: string): string {
  return `--${key.replaceAll('_', '-')}`;
}
