import { type Finding, toWarning } from '../../shared/report.js';

export interface HostFinding extends Finding {
  /** What was looked at, such as `gid` or `memlock`. */
  check: string;
  status: 'ok' | 'note' | 'warning' | 'error';
}

type Create = (check: string, message: string, remedy?: string) => HostFinding;
type CreateWithRemedy = (check: string, message: string, remedy: string) => HostFinding;

export const ok: Create = (check, message) => ({ check, status: 'ok', message });
export const note: Create = (check, message, remedy) => ({ check, status: 'note', message, remedy });
export const warning: CreateWithRemedy = (check, message, remedy) => ({ check, status: 'warning', message, remedy });
export const error: CreateWithRemedy = (check, message, remedy) => ({ check, status: 'error', message, remedy });

export function fromFailure(check: string, failure: unknown): HostFinding {
  const { message, hint = 'Run this again with NODE_DEBUG=verbline.' } = toWarning(failure);
  return error(check, message, hint);
}

export function hasError(findings: HostFinding[]): boolean {
  return findings.some(({ status }) => status === 'error');
}
