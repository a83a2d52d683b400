// The errors that only RDMA has, each with its remedy.
import { VerblineError } from '@verbline/core';
import { errorCode, formatBytes } from '@verbline/core/internal';

export const LOCK_LIMIT_HINT =
  'Raise it: `ulimit -l`, LimitMEMLOCK=infinity under systemd, or --ulimit memlock=-1 in Docker. 8 MiB is enough.';

export function credentialsChanged(cause?: unknown): VerblineError {
  return new VerblineError(
    'ERR_VERBLINE_CREDENTIALS',
    'The process changed its user or groups after this was opened, and the kernel refuses RDMA under other credentials',
    {
      hint: 'Listen or connect again; new ones work. To avoid it, change the user before listening or connecting.',
      cause,
    },
  );
}

export const REMOVED = 'the device was removed';

export function deviceFailed(device: string, reason: string, cause?: unknown): VerblineError {
  return new VerblineError('ERR_VERBLINE_DEVICE_FAILED', `RDMA device ${device}: ${reason}`, {
    hint: 'See `rdma link` and `dmesg` for its state, and listen or connect again once it is back.',
    cause,
  });
}

/** For a call into the device or the CM that threw. Errors that already explain themselves pass through. */
export function callFailed(device: string, cause: unknown): Error {
  if (cause instanceof VerblineError) return cause;
  if (errorCode(cause) === 'EACCES') return credentialsChanged(cause);
  if (errorCode(cause) === 'EMFILE') return cause as Error;
  return deviceFailed(device, (cause as Error).message, cause);
}

export function outOfPinnedMemory(
  { pinned, limit, setByLockLimit }: { pinned: number; limit: number; setByLockLimit: boolean },
  needed: number,
  cause: unknown,
): VerblineError {
  const which = setByLockLimit ? 'the locked-memory limit' : 'ms_async_rdma_max_pinned';
  return new VerblineError(
    'ERR_VERBLINE_MEMORY_LIMIT',
    `A connection needs ${formatBytes(needed)} of pinned memory and its queues, but ${formatBytes(pinned)} is in use and ${which} is ${formatBytes(limit)}`,
    { hint: setByLockLimit ? LOCK_LIMIT_HINT : 'Raise ms_async_rdma_max_pinned, or close some connections.', cause },
  );
}

export function portIsDown({ device, port }: { device: string; port: number }): VerblineError {
  return new VerblineError('ENETDOWN', `${device} port ${port} is not active`, {
    hint: 'Check the cable and that the interface is up (`rdma link`). InfiniBand also needs a subnet manager.',
  });
}

/** The peer broke the rules of the protocol. It costs that connection and nothing else. */
export function protocolError(what: string): VerblineError {
  return new VerblineError('EPROTO', `The peer broke the RDMA protocol: ${what}`, {
    hint: 'Check that the peer is verbline, with the same ms_type and ms_async_rdma_cm.',
  });
}
