import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { formatBytes } from '@verbline/core/util/text';
import type { DeviceLimits } from '../device/device.js';
import { callFailed, LOCK_LIMIT_HINT } from '../device/errors.js';
import type { Provider } from '../device/provider.js';
import type { Budget } from './budget.js';

/** What bounds a region or a registration. Its size was asked for, so the default of ms_async_rdma_max_pinned does not. */
export class PinLimit {
  /** Absent if it does not count as pinned. */
  readonly ceiling: number | undefined;

  constructor(
    readonly provider: Provider,
    readonly budget: Budget,
    isSet = false,
  ) {
    this.ceiling = budget.setByLockLimit || isSet ? budget.userCeiling : undefined;
  }

  check(size: number): void {
    if (size > (this.ceiling ?? this.provider.lockLimit())) throw this.#doesNotFit(size);
  }

  /** For a registration that has failed. */
  explain(size: number, device: string, error: unknown): Error {
    const isOverLimit = errorCode(error) === 'ENOMEM' || errorCode(error) === 'EPERM';
    const hasLimit = Number.isFinite(this.ceiling ?? this.provider.lockLimit());
    return isOverLimit && hasLimit ? this.#doesNotFit(size, error) : callFailed(device, error);
  }

  #doesNotFit(size: number, cause?: unknown): VerblineError {
    const { budget, provider, ceiling } = this;
    const bySetting = ceiling !== undefined && !budget.setByLockLimit;
    const [name, limit] = bySetting
      ? ['ms_async_rdma_max_pinned', budget.limit]
      : ['the locked-memory limit', provider.lockLimit()];
    const kept = ceiling === undefined ? '' : ', an eighth is kept for connections,';
    const pinned = formatBytes(provider.pinnedBytes());
    const message = `${formatBytes(size)} of memory cannot be pinned: ${name} is ${formatBytes(limit)}${kept} and ${pinned} is in use`;
    const hint = bySetting ? 'Raise ms_async_rdma_max_pinned, or remove it.' : LOCK_LIMIT_HINT;
    return new VerblineError('ERR_VERBLINE_MEMORY_LIMIT', message, { hint, cause });
  }
}

/** Names what ran out when a connection's memory or queues could not be made. Verbs says ENOMEM for most things. */
export function allocationFailed(
  { name, limits }: { name: string; limits: DeviceLimits },
  { pinned, limit, setByLockLimit }: Budget & { pinned: number },
  needed: number,
  cause: unknown,
): Error {
  const { code = '', syscall = '' } = cause as NodeJS.ErrnoException;
  const resource = {
    ibv_create_qp: `queue pairs, of which it has ${limits.maxQueuePairs}`,
    ibv_create_cq: 'completion queues',
    ibv_reg_mr: `memory regions, of which it has ${limits.maxRegions}`,
  }[syscall];
  // The kernel also counts what other libraries have pinned.
  const isLockLimit = code === 'EPERM' || (code === 'ENOMEM' && syscall === 'ibv_reg_mr' && setByLockLimit);
  if (syscall === 'budget' || isLockLimit) {
    const which = setByLockLimit ? 'the locked-memory limit' : 'ms_async_rdma_max_pinned';
    const message = `A connection needs ${formatBytes(needed)} of pinned memory and its queues, but ${formatBytes(pinned)} is in use and ${which} is ${formatBytes(limit)}`;
    const hint = setByLockLimit ? LOCK_LIMIT_HINT : 'Raise ms_async_rdma_max_pinned, or close some connections.';
    return new VerblineError('ERR_VERBLINE_MEMORY_LIMIT', message, { hint, cause });
  }
  // A cgroup's limit gives EAGAIN.
  if (!resource || !/^E(NOMEM|NOSPC|AGAIN)$/.test(code)) return callFailed(name, cause);
  const orLockLimit = setByLockLimit ? ', or raise the locked-memory limit, which queues count against too' : '';
  return new VerblineError('ERR_VERBLINE_MEMORY_LIMIT', `${name} has run out of ${resource} (${syscall} ${code})`, {
    hint: `All processes share them: see \`rdma resource show\` and the cgroup's rdma.max. Close some connections${orLockLimit}.`,
    cause,
  });
}
