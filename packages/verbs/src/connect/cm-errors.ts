import { getSystemErrorName } from 'node:util';
import type { HostPort } from '@verbline/core/util/address';
import { errorCode, socketError, VerblineError } from '@verbline/core/util/errors';
import type { CmEvent } from '../device/cm.js';
import { callFailed, credentialsChanged } from '../device/errors.js';
import { decodeText, Kind, RefusedError } from '../protocol/records.js';

const AS_ON_TCP = new Set([
  'EADDRINUSE',
  'EADDRNOTAVAIL',
  'ECONNREFUSED',
  'ECONNRESET',
  'EHOSTUNREACH',
  'ENETDOWN',
  'ENETUNREACH',
  'ETIMEDOUT',
]);
/** These refuse an id whose peer has given up, before the event that says so is fetched. */
const CALLS_THAT_NEED_THE_PEER = new Set(['rdma_init_qp_attr', 'rdma_accept', 'rdma_establish']);
const PEER_IS_GONE = new Set(['EINVAL', 'ECONNRESET', 'ENOTCONN', 'EPIPE']);
export const CM_PEER_HINT =
  'Check that no firewall drops the port of rdma-cm, which ms_async_rdma_cm_ports sets at the listener. An iWARP port is a TCP port, unless iwpmd moves it: run that at both ends or at neither.';

/** Gives nothing unless a call failed because the peer left during set-up, which is no fault of the device. */
export function peerGaveUp(syscall: string, peer: HostPort, cause: unknown): Error | undefined {
  const { syscall: call = '', code = '' } = cause as NodeJS.ErrnoException;
  if (!CALLS_THAT_NEED_THE_PEER.has(call) || !PEER_IS_GONE.has(code)) return undefined;
  return socketError('ECONNRESET', syscall, peer, { detail: 'the peer gave up during set-up', cause });
}

/** For a call of rdma-cm that threw. */
export function cmCallError(syscall: 'listen' | 'connect', where: HostPort, cause: unknown): Error {
  if (cause instanceof VerblineError) return cause;
  const code = errorCode(cause) ?? '';
  const isPrivilegedPort = syscall === 'listen' && code === 'EACCES' && where.port < 1024;
  if (AS_ON_TCP.has(code) || isPrivilegedPort) return socketError(code, syscall, where, { cause });
  return peerGaveUp(syscall, where, cause) ?? callFailed('rdma_cm', cause);
}

/** For an event that ends an attempt to connect. */
export function cmEventError({ kind, status, data }: CmEvent, peer: HostPort, noListenerStatus: number): Error {
  const reason = decodeText(Kind.refuse, data);
  if (reason !== undefined) return new RefusedError(reason);
  const errno = status < 0 ? getSystemErrorName(status) : '';
  if (errno === 'EACCES') return credentialsChanged();
  if (kind === 'rejected' || errno === 'ECONNREFUSED') {
    const nobody = status === noListenerStatus;
    const detail = nobody ? undefined : `the peer rejected the request (${errno || `reason ${status}`})`;
    return socketError('ECONNREFUSED', 'connect', peer, { detail, hint: CM_PEER_HINT, cause: { kind, status } });
  }
  const detail = `rdma-cm reported ${kind}${errno ? ` (${errno})` : ''}`;
  if (kind === 'address-error' || kind === 'route-error')
    return socketError('EHOSTUNREACH', 'connect', peer, { detail });
  const code = AS_ON_TCP.has(errno) ? errno : kind === 'unreachable' ? 'EHOSTUNREACH' : 'ECONNRESET';
  return socketError(code, 'connect', peer, { detail, hint: CM_PEER_HINT, cause: { kind, status } });
}
