import { toWarning } from '../report.js';

export interface Finding {
  /** What was looked at, such as `gid` or `memlock`. */
  check: string;
  status: 'ok' | 'note' | 'warning' | 'error';
  message: string;
  /** The command or setting that mends it. Every warning and error has one. */
  remedy?: string;
}

export function ok(check: string, message: string): Finding {
  return { check, status: 'ok', message };
}

export function note(check: string, message: string, remedy?: string): Finding {
  return { check, status: 'note', message, remedy };
}

export function warning(check: string, message: string, remedy: string): Finding {
  return { check, status: 'warning', message, remedy };
}

export function error(check: string, message: string, remedy: string): Finding {
  return { check, status: 'error', message, remedy };
}

export function fromFailure(check: string, failure: unknown): Finding {
  const { message, hint = 'Run this again with NODE_DEBUG=verbline.' } = toWarning(failure);
  return error(check, message, hint);
}

export function hasError(findings: Finding[]): boolean {
  return findings.some(({ status }) => status === 'error');
}
