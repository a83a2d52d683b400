import type { HostPort } from '@verbline/core/util/address';
import { errorCode, socketError, VerblineError } from '@verbline/core/util/errors';

/** Why an owner turns a peer away. rdma-cm carries the message, and framed requests carry the index. */
export const REFUSALS = [
  {
    code: 'EACCES',
    message: 'No open region has this token',
    hint: 'The region was closed, or its owner has restarted. Ask the owner for the present token.',
  },
  {
    code: 'ERR_VERBLINE_CONNECTION_LIMIT',
    message: 'The region has as many peers as ms_rma_max_peers allows',
    hint: 'Raise ms_rma_max_peers at the owner, or close the region at some peers.',
  },
] as const;

export type RefusalReason = (typeof REFUSALS)[number];
export const [UNKNOWN_SECRET, TOO_MANY_PEERS] = REFUSALS;

export function refusalError({ code, message, hint }: RefusalReason): VerblineError {
  return new VerblineError(code, message, { hint });
}

export function ownerLeft(owner: HostPort, cause?: unknown): VerblineError {
  const hint = 'Ask the owner for the present token, and open the region again.';
  return socketError('ECONNRESET', 'read', owner, { detail: 'the owner closed the region or went away', hint, cause });
}

/** Backends word the end of a connection in their own ways. */
export function connectionFailed(owner: HostPort, error: Error): Error {
  return errorCode(error) === 'ECONNRESET' || errorCode(error) === 'EPIPE' ? ownerLeft(owner, error) : error;
}

export function brokenProtocol(what: string): VerblineError {
  const hint = 'Check that the token is from a running owner, and that no other program has taken its port.';
  return new VerblineError('EPROTO', `The peer does not speak verbline/rma: ${what}`, { hint });
}

export function timedOut(syscall: string, owner: HostPort, timeout: number, setting = 'ms_rma_timeout'): Error {
  const hint = `Check that the owner's host is up and the path to it works, or raise the call's timeout or ${setting}.`;
  return socketError('ETIMEDOUT', syscall, owner, { detail: `no answer from the region within ${timeout} ms`, hint });
}
