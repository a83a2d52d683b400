import { z } from 'zod';
import type { Backend } from './backend.js';
import { builtInOf, type KnownBackend } from './parse-settings.js';
import { type Bounded, type Described, type SettingSpec, type SettingSpecs, spec } from './setting-spec.js';
import { objectSchema, type SchemaOf, type Setting, settingSchema } from './spec-schema.js';

const toSetting = <Value>(each: SettingSpec<Value>): Setting<Value> => settingSchema(z, each);

export function withSchema<Specs extends SettingSpecs>(builtIn: KnownBackend<Specs>): Backend<SchemaOf<Specs>> {
  const { specs, ...backend } = builtIn;
  const exported = { ...backend, settings: objectSchema(z, specs) } as Backend<SchemaOf<Specs>>;
  builtInOf.set(exported, builtIn);
  return exported;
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
