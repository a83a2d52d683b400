import { toWarning } from '../../shared/report.js';

export interface Finding {
  /** What was looked at, such as `gid` or `memlock`. */
  check: string;
  status: 'ok' | 'note' | 'warning' | 'error';
  message: string;
  /** The command or setting that fixes it. Every warning and error has one. */
  remedy?: string;
}

type Create = (check: string, message: string, remedy?: string) => Finding;
type CreateWithRemedy = (check: string, message: string, remedy: string) => Finding;

export const ok: Create = (check, message) => ({ check, status: 'ok', message });
export const note: Create = (check, message, remedy) => ({ check, status: 'note', message, remedy });
export const warning: CreateWithRemedy = (check, message, remedy) => ({ check, status: 'warning', message, remedy });
export const error: CreateWithRemedy = (check, message, remedy) => ({ check, status: 'error', message, remedy });

export function fromFailure(check: string, failure: unknown): Finding {
  const { message, hint = 'Run this again with NODE_DEBUG=verbline.' } = toWarning(failure);
  return error(check, message, hint);
}

export function hasError(findings: Finding[]): boolean {
  return findings.some(({ status }) => status === 'error');
}
