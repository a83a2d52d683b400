// Words as they are typed after `ceph`, read by the signatures that a monitor gives for `get_command_descriptions`.
import { VerblineError } from '@verbline/core';
import type { MonitorCommand } from './api.js';

/** Before Ceph 17, `req` and `positional` are the text of a boolean. */
interface Parameter {
  name: string;
  type: string;
  n?: 'N' | 1;
  req?: boolean | string;
  positional?: boolean | string;
  /** A choice's values, between bars. */
  strings?: string;
}

export type Descriptions = Record<string, { sig: (string | Parameter)[]; flags?: number }>;

const OBSOLETE = 2;
const MAX_SHOWN = 20;
const BOOLEANS = new Map(Object.entries({ true: true, 1: true, false: false, 0: false }));

/** Each gives undefined for a word that is not of its type. The monitor checks the other types, and ranges. */
const READERS: Record<string, (word: string, parameter: Parameter) => unknown> = {
  CephInt: (word) => (/^[+-]?(\d+|0x[\da-f]+)$/i.test(word) && Number.isSafeInteger(+word) ? +word : undefined),
  CephFloat: (word) => (word.trim() !== '' && Number.isFinite(+word) ? +word : undefined),
  CephBool: (word) => BOOLEANS.get(word.toLowerCase()),
  CephChoices: (word, { strings = '' }) => (strings.split('|').includes(word) ? word : undefined),
  CephOsdName: (word) => (/^(osd\.)?\d+$/.test(word) ? +word.replace('osd.', '') : /^\*$/.exec(word)?.[0]),
  CephUUID: (word) => /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.exec(word)?.[0],
};

const isOn = (flag: boolean | string | undefined): boolean => String(flag) !== 'false';

/** A word may be a secret, so the error shows only what the monitor would take. */
export function parseCommandLine(words: string[], descriptions: Descriptions): MonitorCommand {
  const signatures = Object.values(descriptions).flatMap(({ sig, flags = 0 }) => {
    const prefix = sig.filter((part) => typeof part === 'string');
    const matched = [...prefix, undefined].findIndex((word, index) => word === undefined || word !== words[index]);
    return flags & OBSOLETE ? [] : [{ prefix, matched, parameters: sig.filter((part) => typeof part === 'object') }];
  });
  const whole = signatures.filter(({ prefix, matched }) => matched === prefix.length);
  for (const { prefix, matched, parameters } of whole.sort((one, other) => other.matched - one.matched)) {
    const values = bind(words.slice(matched), parameters, prefix[0] === 'injectargs');
    if (values) return { prefix: prefix.join(' '), ...values };
  }
  const most = Math.max(...signatures.map(({ matched }) => matched));
  const nearest = signatures.filter(({ matched }) => matched === most);
  const usages = nearest.map(({ prefix, parameters }) => [...prefix, ...parameters.map(usageOf)].join(' '));
  const shown = most === 0 ? [[...new Set(nearest.map(({ prefix }) => prefix[0]))].sort().join(', ')] : usages.sort();
  const more = shown.splice(MAX_SHOWN).length;
  throw new VerblineError('ERR_VERBLINE_USAGE', 'The monitor has no command of that form', {
    hint: ['The nearest are:', ...shown, ...(more > 0 ? [`and ${more} more`] : [])].join('\n'),
  });
}

/** Undefined if the words do not fit. An optional parameter that does not take a word leaves it to the next. */
function bind(words: string[], parameters: Parameter[], takesFlags: boolean): Record<string, unknown> | undefined {
  const values: Record<string, unknown> = {};
  const store = (parameter: Parameter, word: string): boolean => {
    const { name, type, n } = parameter;
    const value = (READERS[type] ?? String)(word, parameter);
    if (value !== undefined) values[name] = n === 'N' ? [...((values[name] as unknown[]) ?? []), value] : value;
    return value !== undefined;
  };
  const [left, positional] = [[...words], [] as string[]];
  for (let word = left.shift(); word !== undefined; word = left.shift()) {
    const [, flag, attached] = /^--([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    const named = parameters.find(({ name }) => name === flag?.replaceAll('-', '_'));
    const text = named && (attached ?? (named.type === 'CephBool' ? 'true' : left.shift()));
    if (!named) positional.push(word);
    else if (!(named.n === 'N' ? text?.split(',') : [text])?.every((each) => each !== undefined && store(named, each)))
      return;
  }
  for (const parameter of parameters.filter(({ name, positional }) => !(name in values) && isOn(positional))) {
    // A mistyped flag must not pass for a name.
    const fits = (word?: string): boolean =>
      word !== undefined && (takesFlags || !word.startsWith('--') || 'strings' in parameter) && store(parameter, word);
    while ((parameter.n === 'N' || !(parameter.name in values)) && fits(positional[0])) positional.shift();
    if (isOn(parameter.req) && !(parameter.name in values)) return undefined;
  }
  return positional.length === 0 ? values : undefined;
}

function usageOf({ name, type, n, req, positional, strings }: Parameter): string {
  const [flag, value] = [`--${name.replaceAll('_', '-')}`, `${strings ?? `<${name}>`}${n === 'N' ? '...' : ''}`];
  const text = type === 'CephBool' ? flag : isOn(positional) ? value : `${flag} ${value}`;
  return isOn(req) ? text : `[${text}]`;
}
