// Settings as zod schemas. It is given zod, so that importing this does not load it.
import type { z } from 'zod';
import { requireInstalled } from '../util/package.js';
import { readSetting } from './parse-settings.js';
import type { SettingSpec, SettingSpecs } from './setting-spec.js';

/** The schema of one setting: it takes the typed value or its text, and has a default. */
export type Setting<Value> = z.ZodType<Value, Value | string | undefined>;

export type SchemaOf<Specs extends SettingSpecs> = z.ZodObject<{
  [Key in keyof Specs]: Setting<Specs[Key]['default']>;
}>;

export function settingSchema<Value>(zod: typeof z, setting: SettingSpec<Value>): Setting<Value> {
  const check = (input: unknown, context: z.core.ParsePayload): unknown => {
    const { value, problem } = readSetting(setting, input);
    if (problem) context.issues.push({ code: 'custom', message: problem, input });
    return value;
  };
  const { default: value, description, allowed } = setting;
  return zod.unknown().optional().transform(check).meta({ default: value, description, allowed }) as never;
}

export function objectSchema<Specs extends SettingSpecs>(zod: typeof z, specs: Specs): SchemaOf<Specs> {
  const shape = Object.entries(specs).map(([key, each]) => [key, settingSchema(zod, each)]);
  return zod.object(Object.fromEntries(shape)) as SchemaOf<Specs>;
}

/**
 * A schema that loads zod when it is first looked at. zod doubles the heap of a small program, and V8 then answers a
 * stream of large buffers with one full collection after another.
 */
export function lazySchemaOf<Specs extends SettingSpecs>(specs: Specs): SchemaOf<Specs> {
  let isLoaded = false;
  const load = (target: object): object => {
    if (isLoaded) return target;
    const schema = objectSchema(requireInstalled<{ z: typeof z }>('zod').z, specs);
    isLoaded = true;
    Object.setPrototypeOf(target, Object.getPrototypeOf(schema));
    return Object.defineProperties(target, Object.getOwnPropertyDescriptors(schema));
  };
  return new Proxy({} as SchemaOf<Specs>, {
    get: (target, key) => Reflect.get(load(target), key),
    has: (target, key) => Reflect.has(load(target), key),
    ownKeys: (target) => Reflect.ownKeys(load(target)),
    getOwnPropertyDescriptor: (target, key) => Reflect.getOwnPropertyDescriptor(load(target), key),
    getPrototypeOf: (target) => Reflect.getPrototypeOf(load(target)),
  });
}
