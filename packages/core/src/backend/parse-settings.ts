import { inspect } from 'node:util';
import type { z } from 'zod';
import { VerblineError } from '../util/errors.js';

/** Checks the settings that a schema knows, ignores the rest, and reports every bad value in one error. */
export function parseSettings<Schema extends z.ZodObject>(schema: Schema, settings: object): z.output<Schema> {
  const result = schema.safeParse(settings);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => {
    const key = String(path[0]);
    return `${key} = ${inspect((settings as Record<string, unknown>)[key], { maxStringLength: 80 })}: ${message}`;
  });
  throw new VerblineError('ERR_VERBLINE_CONFIG', problems.join('\n'), {
    hint: 'Correct the value, or remove the setting to get its default.',
  });
}
