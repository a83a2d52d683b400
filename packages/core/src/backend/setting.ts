import { z } from 'zod';
import { formatBytes } from '../util/text.js';

interface Described<Value> {
  default: Value;
  /** One or two sentences for the table of settings. */
  description: string;
}

interface Bounded<Value> extends Described<Value> {
  min?: number;
  max?: number;
}

/** The schema of one setting: it takes the typed value or its text, and has a default. */
export type Setting<Value> = z.ZodType<Value, Value | string | undefined>;

const BOOLEAN_WORDS = new Map([
  ['true', true],
  ['yes', true],
  ['on', true],
  ['false', false],
  ['no', false],
  ['off', false],
]);

function readBoolean(text: string): boolean | undefined {
  return /^[+-]?\d+$/.test(text) ? Number(text) !== 0 : BOOLEAN_WORDS.get(text.toLowerCase());
}

function readScaled(text: string, pattern: RegExp, base: number): number | undefined {
  const [, digits, prefix] = pattern.exec(text) ?? [];
  if (digits === undefined) return undefined;
  return Number(digits) * base ** (prefix ? 'kmgtpe'.indexOf(prefix.toLowerCase()) + 1 : 0);
}

function define<Value>(
  options: Described<Value>,
  allowed: string,
  fromText: (text: string) => unknown,
  accepts: (value: unknown) => boolean,
): Setting<Value> {
  const schema = z
    .unknown()
    .transform((input, context) => {
      const value = typeof input === 'string' ? fromText(input.trim()) : input;
      if (value !== undefined && accepts(value)) return value;
      context.issues.push({ code: 'custom', message: `must be ${allowed}`, input });
      return z.NEVER;
    })
    .optional()
    .transform((value) => value ?? options.default)
    .meta({ description: options.description, allowed, default: options.default });
  return schema as unknown as Setting<Value>;
}

function range({ min = 0, max }: Bounded<unknown>, format: (value: number) => string = String): string {
  return max === undefined ? `from ${format(min)} up` : `from ${format(min)} to ${format(max)}`;
}

function within({ min = 0, max = Number.MAX_SAFE_INTEGER }: Bounded<unknown>, isKind: (value: unknown) => boolean) {
  return (value: unknown): boolean => isKind(value) && (value as number) >= min && (value as number) <= max;
}

/** Builders for the settings in a backend's schema. Text is read as in ceph.conf. */
export const setting = {
  boolean(options: Described<boolean>): Setting<boolean> {
    return define(options, 'true or false', readBoolean, (value) => typeof value === 'boolean');
  },

  /** Suffixes K to E are powers of 1000. */
  integer<Default extends number | undefined>(options: Bounded<Default>): Setting<number | Default> {
    const read = (text: string) => readScaled(text, /^([+-]?\d+)\s*([kmgtpe])?$/i, 1000);
    return define(options, `an integer ${range(options)}`, read, within(options, Number.isInteger));
  },

  /** Bytes. Suffixes K to E are powers of 1024, however they are spelt: `4k`, `4KB`, `4KiB`. */
  size<Default extends number | undefined>(options: Bounded<Default>): Setting<number | Default> {
    const read = (text: string) => readScaled(text, /^(\+?\d+(?:\.\d+)?)\s*(?:([kmgtpe])i?)?b?$/i, 1024);
    return define(options, `a size ${range(options, formatBytes)}`, read, within(options, Number.isInteger));
  },

  number<Default extends number | undefined>(options: Bounded<Default>): Setting<number | Default> {
    const read = (text: string) => (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : undefined);
    return define(options, `a number ${range(options)}`, read, within(options, Number.isFinite));
  },

  text(options: Described<string>): Setting<string> {
    return define(options, 'text', String, (value) => typeof value === 'string');
  },

  /** One of some lower-case words, in any letter case. */
  choice<const Word extends string>(words: readonly Word[], options: Described<NoInfer<Word>>): Setting<Word> {
    const read = (text: string) => text.toLowerCase();
    return define<Word>(options, `one of ${words.join(', ')}`, read, (value) => words.includes(value as Word));
  },
};
