import { formatAddress, type HostPort } from './address.js';

export function ignore(): void {}

export interface ErrorDetails {
  /** What to do about it. */
  hint: string;
  cause?: unknown;
  syscall?: string;
  address?: string;
  port?: number;
}

/** A failure with a stable `code` (Node's own where one fits) and a `hint` with the remedy. */
export class VerblineError extends Error {
  readonly code: string;
  readonly hint: string;
  declare readonly syscall?: string;
  declare readonly address?: string;
  declare readonly port?: number;

  constructor(code: string, message: string, { hint, cause, ...where }: ErrorDetails) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.hint = hint;
    Object.assign(this, where);
  }

  static {
    VerblineError.prototype.name = 'VerblineError';
  }
}

/** From a backend that is `hostOnly`. Nothing was dialled, so it counts as no failed dial and as no fallback. */
export class OtherHostError extends VerblineError {
  constructor(type: string, peer: HostPort) {
    const hint = `List a backend for other hosts after it, such as ${type},async+posix.`;
    const where = { syscall: 'connect', address: peer.host, port: peer.port };
    const message = `connect EHOSTUNREACH ${formatAddress(peer)}: ${type} reaches only this host`;
    super('EHOSTUNREACH', message, { hint, ...where });
  }
}

const UNKNOWN_HINT = 'See `cause` and `code` for what the system reported.';
const socketHints: Record<string, string> = {
  EACCES: 'Use a port from 1024 up, or give the process CAP_NET_BIND_SERVICE.',
  EADDRINUSE: 'Stop the program that holds the port, or choose another; port 0 takes a free one.',
  EADDRNOTAVAIL: 'Use an address of this host; `ip address` lists them.',
  EAI_AGAIN: 'Check the name servers, or use an IP address.',
  ECONNREFUSED: 'Check that the server is running, on this address and port, and with the same ms_type.',
  ECONNRESET: 'The peer went away or dropped the connection. Look at its log, then connect again.',
  EHOSTUNREACH: 'Check that the host is up, and the route to it.',
  EMFILE: 'Raise the limit on open files (`ulimit -n`, or LimitNOFILE= under systemd).',
  ENETUNREACH: 'Check that the link is up, and the route to the host.',
  ENOTFOUND: 'Check the spelling of the host name, or use an IP address.',
  EPIPE: 'The peer has closed the connection. Connect again, or set allowHalfOpen to write after its end.',
  ETIMEDOUT: 'Check that the host is up and that no firewall drops the traffic.',
};

/** The error that `node:net` would give, such as `connect ECONNREFUSED 192.0.2.1:80`, with a hint. */
export function socketError(
  code: string,
  syscall: string,
  where: HostPort,
  { detail, hint = socketHints[code] ?? UNKNOWN_HINT, cause }: Partial<ErrorDetails> & { detail?: string } = {},
): VerblineError {
  const message = `${syscall} ${code} ${formatAddress(where)}${detail ? `: ${detail}` : ''}`;
  return new VerblineError(code, message, { hint, cause, syscall, address: where.host, port: where.port });
}

/** Gives an error from the system its hint, in place. */
export function addHint<Failure>(error: Failure): Failure {
  if (error instanceof Error && !('hint' in error)) {
    const hint = socketHints[errorCode(error) ?? ''];
    if (hint) Object.assign(error, { hint });
  }
  return error;
}

export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function abortError(signal: AbortSignal): Error {
  const hint = 'The signal given to this call was aborted; `cause` is its reason.';
  const error = new VerblineError('ABORT_ERR', 'The operation was aborted', { hint, cause: signal.reason });
  error.name = 'AbortError';
  return error;
}

export function closedError(what: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_CLOSED', `The ${what} is closed`, { hint: `Create a new ${what}.` });
}
