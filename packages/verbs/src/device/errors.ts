// The errors that only RDMA has, each with its remedy.
import { errorCode, VerblineError } from '@verbline/core/util/errors';

export const LOCK_LIMIT_HINT =
  'Raise it: `ulimit -l`, LimitMEMLOCK=infinity under systemd, or --ulimit memlock=-1 in Docker. `verbline doctor` says how many connections it allows.';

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
  if (isOutOfDescriptors(cause)) return outOfDescriptors(cause);
  if (errorCode(cause) === 'ENOMEM') return outOfMemory(cause);
  return deviceFailed(device, (cause as Error).message, cause);
}

export function isOutOfDescriptors(error: unknown): boolean {
  return errorCode(error) === 'EMFILE' || errorCode(error) === 'ENFILE';
}

export function outOfDescriptors(cause: unknown): VerblineError {
  const code = errorCode(cause) as string;
  const [who, limit] = code === 'EMFILE' ? ['process', '`ulimit -n` or LimitNOFILE'] : ['host', 'fs.file-max'];
  const message = `${code}: the ${who} has too many open files, and RDMA needs some descriptors to set up a connection`;
  return new VerblineError(code, message, { hint: `Close some files or connections, or raise ${limit}.`, cause });
}

function outOfMemory(cause: unknown): VerblineError {
  const message = `The process or the kernel is out of memory (${(cause as Error).message})`;
  const hint = "Free some, or raise the process's limit: its cgroup's memory.max, `ulimit -v` or vm.max_map_count.";
  return new VerblineError('ERR_VERBLINE_MEMORY_LIMIT', message, { hint, cause });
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
