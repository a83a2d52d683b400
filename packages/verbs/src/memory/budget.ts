import type { VerbsSettings } from '../settings.js';

const MAX_SLOT_BYTES = 256 * 1024;

/**
 * How the process's pinned memory is shared out, so that a lesser need stops first. Buffers get five eighths of what
 * all else leaves. Regions and `allocate` stop when the total reaches seven eighths; only new connections use the last.
 */
export interface Budget {
  limit: number;
  setByLockLimit: boolean;
  userCeiling: number;
  /** Ceph's buffer counts, as bytes. */
  sendCap: number;
  receiveCap: number;
  /** The most that one connection holds for each use. */
  maxWindow: number;
  /** The largest SEND; a power of two. */
  slotBytes: number;
}

export function powerOfTwoBelow(value: number): number {
  return 2 ** Math.floor(Math.log2(value));
}

export function planBudget(
  settings: VerbsSettings,
  lockLimit: number,
  isSet?: (key: keyof VerbsSettings) => boolean,
): Budget {
  const limit = Math.min(settings.ms_async_rdma_max_pinned, lockLimit);
  const bufferSize = settings.ms_async_rdma_buffer_size;
  const largestSend = isSet?.('ms_async_rdma_buffer_size') ? Math.min(MAX_SLOT_BYTES, bufferSize) : MAX_SLOT_BYTES;
  return {
    limit,
    setByLockLimit: limit === lockLimit,
    userCeiling: Math.floor((limit * 7) / 8),
    sendCap: (settings.ms_async_rdma_send_buffers ?? Number.POSITIVE_INFINITY) * bufferSize,
    receiveCap: (settings.ms_async_rdma_receive_buffers || Number.POSITIVE_INFINITY) * bufferSize,
    maxWindow: settings.ms_async_rdma_max_window,
    slotBytes: powerOfTwoBelow(Math.min(largestSend, settings.ms_async_rdma_max_window / 4)),
  };
}
