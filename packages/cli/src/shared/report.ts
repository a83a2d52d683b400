import { debuglog, inspect } from 'node:util';
import type { Warning } from '@verbline/core/backend/backend';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import { CommanderError } from 'commander';

const USAGE = 'ERR_VERBLINE_USAGE';

/** A wrong command line, which exits with status 2. */
export function usageError(message: string, hint: string): VerblineError {
  return new VerblineError(USAGE, message, { hint });
}

/** For the `catch` of a call on the file that `option` names. */
export function fileError(job: string, option: string): (cause: Error) => never {
  return (cause) => {
    const hint = `Check the path after ${option}, and this user's permissions.`;
    throw new VerblineError(errorCode(cause) ?? 'EIO', `Cannot ${job}: ${cause.message}`, { hint, cause });
  };
}

export function toWarning(error: unknown): Warning {
  const { message = String(error), hint } = error as Partial<Warning>;
  return { code: errorCode(error) ?? 'ERR_VERBLINE_INTERNAL', message, hint };
}

/** Passes on the first warning with each code, or with each message. */
export function firstOfEach(key: 'code' | 'message', warn: (warning: Warning) => void): typeof warn {
  const seen = new Set<string>();
  return (warning) => {
    if (!seen.has(warning[key])) warn(warning);
    seen.add(warning[key]);
  };
}

export function formatProblem(level: 'error' | 'warning', { code, message, hint }: Warning, json: boolean): string {
  if (json) return formatJson({ [level]: { code, message, hint } });
  const text = `verbline: ${level}: ${indented(message)} (${escapeText(code)})`;
  return hint ? `${text}\n  hint: ${indented(hint)}` : text;
}

/** What doctor, fabric or selftest has to say of one thing. */
export interface Finding {
  message: string;
  /** The command or setting that fixes it. */
  remedy?: string;
}

export function formatFinding(label: string, { message, remedy }: Finding): string {
  return label + indented(remedy ? `${message}\nfix: ${remedy}` : message, label.length);
}

/** One line. `JSON.stringify` leaves DEL, C1 controls and direction marks as they are, and terminals obey them. */
export function formatJson(value: unknown): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const text = JSON.stringify(value, (_, field) => (typeof field === 'bigint' ? String(field) : field));
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => character.split('').map(escapeUnit).join(''));
}

/** Prints what ended a command, and exits, whatever the command left open. */
export async function reportFailure(failure: unknown, command: string | undefined, json: boolean): Promise<never> {
  const error = failure instanceof CommanderError ? fromCommander(failure, command) : failure;
  const problem = toWarning(error);
  const withStack = debuglog('verbline').enabled || errorCode(error) === undefined;
  const stack = withStack ? `    ${indented(inspect(error))}\n` : '';
  const text = `${formatProblem('error', problem, json)}\n${stack}`;
  await new Promise((resolve) => process.stdout.write('', resolve));
  await new Promise((resolve) => process.stderr.write(text, resolve));
  process.exit(problem.code === USAGE ? 2 : 1);
}

function fromCommander({ message }: CommanderError, command: string | undefined): VerblineError {
  const [fault = '', suggestion] = message.replace(/^error: /, '').split(/\n\((Did you mean .*)\)$/);
  return usageError(fault, suggestion ?? `See 'verbline ${command ? `${command} ` : ''}--help'.`);
}

/** Any of the text may be a peer's, so it is escaped, and a further line cannot pass for a report of its own. */
function indented(text: string, columns = 4): string {
  const lines = text.split('\n').map((line) => escapeText(line, 2000));
  return lines.join(`\n${' '.repeat(columns)}`);
}
