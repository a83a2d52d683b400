// Settings as plain data. zod takes longer to load than Node does to start, so only setting.ts makes schemas of them.
import { formatBytes } from '../util/text.js';

/** How a setting is printed, and may be written, while verbline chooses for itself. */
export const AUTOMATIC = 'automatic';

export interface Described<Value> {
  default: Value;
  /** One or two sentences for the table of settings. */
  description: string;
  /** Unset, it acts as no one value would, and `default` is only where the choice starts. So is one with no default. */
  isAutomatic?: boolean;
}

export interface Bounded<Value> extends Described<Value> {
  min?: number;
  max?: number;
}

export interface SettingSpec<Value> extends Described<Value> {
  /** Completes "must be ...". */
  allowed: string;
  /** Takes the typed value or its text, and gives nothing if it is not allowed. */
  read(input: unknown): Value | undefined;
}

export type SettingSpecs = Record<string, SettingSpec<unknown>>;

export type ValuesOf<Specs extends SettingSpecs> = { [Key in keyof Specs]: Specs[Key]['default'] };

export function saysAutomatic(input: unknown): boolean {
  return typeof input === 'string' && input.trim().toLowerCase() === AUTOMATIC;
}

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
): SettingSpec<Value> {
  const read = (input: unknown): Value | undefined => {
    const value = typeof input === 'string' ? fromText(input.trim()) : input;
    return value !== undefined && accepts(value) ? (value as Value) : undefined;
  };
  const { description, isAutomatic = options.default === undefined } = options;
  return { default: options.default, description, isAutomatic, allowed, read };
}

function range({ min = 0, max }: Bounded<unknown>, format: (value: number) => string = String): string {
  return max === undefined ? `from ${format(min)} up` : `from ${format(min)} to ${format(max)}`;
}

function within({ min = 0, max = Number.MAX_SAFE_INTEGER }: Bounded<unknown>, isKind: (value: unknown) => boolean) {
  return (value: unknown): boolean => isKind(value) && (value as number) >= min && (value as number) <= max;
}

/** Text is read as in ceph.conf. */
export const spec = {
  boolean(options: Described<boolean>): SettingSpec<boolean> {
    return define(options, 'true or false', readBoolean, (value) => typeof value === 'boolean');
  },

  integer<Default extends number | undefined>(options: Bounded<Default>): SettingSpec<number | Default> {
    const read = (text: string) => readScaled(text, /^([+-]?\d+)\s*([kmgtpe])?$/i, 1000);
    return define(options, `an integer ${range(options)}`, read, within(options, Number.isInteger));
  },

  size<Default extends number | undefined>(options: Bounded<Default>): SettingSpec<number | Default> {
    const read = (text: string) => readScaled(text, /^(\+?\d+(?:\.\d+)?)\s*(?:([kmgtpe])i?)?b?$/i, 1024);
    return define(options, `a size ${range(options, formatBytes)}`, read, within(options, Number.isInteger));
  },

  number<Default extends number | undefined>(options: Bounded<Default>): SettingSpec<number | Default> {
    const read = (text: string) => (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : undefined);
    return define(options, `a number ${range(options)}`, read, within(options, Number.isFinite));
  },

  /** With `form`, only empty text or text that it accepts. */
  text(options: Described<string>, form?: { allowed: string; accepts(text: string): boolean }): SettingSpec<string> {
    const accepts = (value: unknown) => typeof value === 'string' && (value === '' || !form || form.accepts(value));
    return define(options, form?.allowed ?? 'text', String, accepts);
  },

  choice<const Word extends string>(words: readonly Word[], options: Described<NoInfer<Word>>): SettingSpec<Word> {
    const read = (text: string) => text.toLowerCase();
    return define<Word>(options, `one of ${words.join(', ')}`, read, (value) => words.includes(value as Word));
  },
};
