import { z } from 'zod';
import type { Backend, BuiltInBackend } from './backend.js';
import { type Bounded, type Described, type SettingSpec, type SettingSpecs, spec } from './setting-spec.js';

/** The schema of one setting: it takes the typed value or its text, and has a default. */
export type Setting<Value> = z.ZodType<Value, Value | string | undefined>;

export type SchemaOf<Specs extends SettingSpecs> = z.ZodObject<{
  [Key in keyof Specs]: Setting<Specs[Key]['default']>;
}>;

function toSetting<Value>({ read, ...meta }: SettingSpec<Value>): Setting<Value> {
  const schema = z
    .unknown()
    .transform((input, context) => {
      const value = read(input);
      if (value !== undefined) return value;
      context.issues.push({ code: 'custom', message: `must be ${meta.allowed}`, input });
      return z.NEVER;
    })
    .optional()
    .transform((value) => value ?? meta.default)
    .meta(meta);
  return schema as unknown as Setting<Value>;
}

export function schemaOf<Specs extends SettingSpecs>(specs: Specs): SchemaOf<Specs> {
  const shape = Object.entries(specs).map(([key, each]) => [key, toSetting(each)]);
  return z.object(Object.fromEntries(shape)) as SchemaOf<Specs>;
}

export function withSchema<Specs extends SettingSpecs>(builtIn: BuiltInBackend<Specs>): Backend<SchemaOf<Specs>> {
  const { specs, ...backend } = builtIn;
  return { ...backend, settings: schemaOf(specs) } as Backend<SchemaOf<Specs>>;
}

/** Builders for the settings in a backend's schema. Text is read as in ceph.conf. */
export const setting = {
  boolean: (options: Described<boolean>): Setting<boolean> => toSetting(spec.boolean(options)),

  /** Suffixes K to E are powers of 1000. */
  integer: <Default extends number | undefined>(options: Bounded<Default>): Setting<number | Default> =>
    toSetting(spec.integer(options)),

  /** Bytes. Suffixes K to E are powers of 1024, however they are spelt: `4k`, `4KB`, `4KiB`. */
  size: <Default extends number | undefined>(options: Bounded<Default>): Setting<number | Default> =>
    toSetting(spec.size(options)),

  number: <Default extends number | undefined>(options: Bounded<Default>): Setting<number | Default> =>
    toSetting(spec.number(options)),

  text: (options: Described<string>): Setting<string> => toSetting(spec.text(options)),

  /** One of some lower-case words, in any letter case. */
  choice: <const Word extends string>(words: readonly Word[], options: Described<NoInfer<Word>>): Setting<Word> =>
    toSetting(spec.choice(words, options)),
};
