import { VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import { formatOrigin, type Origin } from './origin.js';

export interface Problem {
  origin: Origin;
  message: string;
  hint?: string;
  code?: string;
}

const MAX_LISTED = 50;
const LAYERS = ['default', 'file', 'environment', 'command line', 'code'];

/** Puts the origin before a message, unless that is the caller's own code. */
export function located(origin: Origin, message: string): string {
  return escapeText(origin.layer === 'code' ? message : `${formatOrigin(origin)}: ${message}`, 1000);
}

function byOrigin({ origin: one }: Problem, { origin: other }: Problem): number {
  return LAYERS.indexOf(one.layer) - LAYERS.indexOf(other.layer) || (one.line ?? 0) - (other.line ?? 0);
}

/** One error for all that is wrong with a configuration, a line for each fault. */
export function configError(found: readonly Problem[], ofFile = ''): VerblineError & { problems: Problem[] } {
  const problems = found.toSorted(byOrigin).slice(0, MAX_LISTED);
  const lines = problems.map(({ origin, message }) => located(origin, message));
  if (found.length > MAX_LISTED) lines.push(`and ${found.length - MAX_LISTED} more`);
  const hints = new Set(problems.map(({ hint }) => hint ?? 'Correct the value, or remove it to get the default.'));
  const [code, otherCode] = new Set(problems.map((problem) => problem.code ?? 'ERR_VERBLINE_CONFIG'));
  const hint = [...hints].join(' ') + (problems[0]?.origin.layer === 'file' ? ofFile : '');
  const error = new VerblineError(otherCode ? 'ERR_VERBLINE_CONFIG' : (code as string), lines.join('\n'), { hint });
  return Object.defineProperty(error, 'problems', { value: problems }) as VerblineError & { problems: Problem[] };
}
