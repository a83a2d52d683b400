// Settings as zod schemas. It is given zod, so that importing this does not load it.
import type { z } from 'zod';
import { requireInstalled } from '../util/package.js';
import type { SettingSpec, SettingSpecs } from './setting-spec.js';

/** The schema of one setting: it takes the typed value or its text, and has a default. */
export type Setting<Value> = z.ZodType<Value, Value | string | undefined>;

export type SchemaOf<Specs extends SettingSpecs> = z.ZodObject<{
  [Key in keyof Specs]: Setting<Specs[Key]['default']>;
}>;

export function settingSchema<Value>(zod: typeof z, { read, ...meta }: SettingSpec<Value>): Setting<Value> {
  const schema = zod
    .unknown()
    .transform((input, context) => {
      const value = read(input);
      if (value !== undefined) return value;
      context.issues.push({ code: 'custom', message: `must be ${meta.allowed}`, input });
      return zod.NEVER;
    })
    .optional()
    .transform((value) => value ?? meta.default)
    .meta(meta);
  return schema as unknown as Setting<Value>;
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
