import { inspect } from 'node:util';
import type { z } from 'zod';
import { VerblineError } from '../util/errors.js';
import type { Backend, BackendContext, Driver, ProbeResult } from './backend.js';
import { type SettingSpec, type SettingSpecs, saysAutomatic, type ValuesOf } from './setting-spec.js';

/** One of ours, or one of a user's schema. */
export type AnySetting = SettingSpec<unknown> | z.ZodType;

/** The form of a backend inside, whose settings need no zod. `known` gives it for any other. */
export interface KnownBackend<Specs extends SettingSpecs = SettingSpecs>
  extends Pick<Backend, 'name' | 'portOffset' | 'hostOnly'> {
  readonly specs: Specs;
  /** Only an outside backend has it, since its schema may check its settings as a whole. */
  parse?(settings: object): ValuesOf<Specs>;
  probe(settings: ValuesOf<Specs>): ProbeResult | Promise<ProbeResult>;
  create(settings: ValuesOf<Specs>, context: BackendContext): Driver;
}

/** The built-in backends, by the objects that stand for them in the public API. */
export const builtInOf = new WeakMap<Backend, KnownBackend>();

export function known(backend: Backend): KnownBackend {
  const { name, portOffset, hostOnly, settings: schema } = backend;
  return (
    builtInOf.get(backend) ?? {
      name,
      portOffset,
      hostOnly,
      specs: schema.shape as never,
      parse: (settings) => parseSettings(schema, settings),
      probe: (settings) => backend.probe(settings),
      create: (settings, context) => backend.create(settings, context),
    }
  );
}

/** The value of `input`, or else what is wrong with it. No input gives the default. */
export function readSetting(setting: AnySetting, input: unknown): { value?: unknown; problem?: string } {
  if ('safeParse' in setting) {
    const { data, error } = setting.safeParse(input);
    return { value: data, problem: error?.issues.map(({ message }) => message).join('; ') };
  }
  if (input === undefined || (setting.isAutomatic && saysAutomatic(input))) return { value: setting.default };
  const value = setting.read(input);
  return value === undefined ? { problem: `must be ${setting.allowed}` } : { value };
}

function configError(settings: object, problems: [key: string, problem: string][]): VerblineError {
  const lines = problems.map(([key, problem]) => {
    return `${key} = ${inspect((settings as Record<string, unknown>)[key], { maxStringLength: 80 })}: ${problem}`;
  });
  return new VerblineError('ERR_VERBLINE_CONFIG', lines.join('\n'), {
    hint: 'Correct the value, or remove the setting to get its default.',
  });
}

/** Checks the settings that a schema knows, ignores the rest, and reports every bad value in one error. */
export function parseSettings<Schema extends z.ZodObject>(schema: Schema, settings: object): z.output<Schema> {
  const result = schema.safeParse(settings);
  if (result.success) return result.data;
  throw configError(
    settings,
    result.error.issues.map(({ path, message }) => [String(path[0]), message]),
  );
}

/** As `parseSettings`, without zod. */
export function parseSpecs<Specs extends SettingSpecs>(specs: Specs, settings: object): ValuesOf<Specs> {
  const problems: [string, string][] = [];
  const values = Object.entries(specs).map(([key, each]) => {
    const { value, problem } = readSetting(each, (settings as Record<string, unknown>)[key]);
    if (problem) problems.push([key, problem]);
    return [key, value];
  });
  if (problems.length > 0) throw configError(settings, problems);
  return Object.fromEntries(values);
}
