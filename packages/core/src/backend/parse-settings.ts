import { inspect } from 'node:util';
import type { z } from 'zod';
import { VerblineError } from '../util/errors.js';
import type { SettingSpecs, ValuesOf } from './setting-spec.js';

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
  const values = Object.entries(specs).map(([key, { read, allowed, default: otherwise }]) => {
    const given = (settings as Record<string, unknown>)[key];
    const value = given === undefined ? otherwise : read(given);
    if (given !== undefined && value === undefined) problems.push([key, `must be ${allowed}`]);
    return [key, value];
  });
  if (problems.length > 0) throw configError(settings, problems);
  return Object.fromEntries(values);
}
