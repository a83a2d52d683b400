import type { VerbsSettings } from '../settings.js';

export const MAX_SLOT_BYTES = 64 * 1024;
const MAX_READ_BYTES = 1024 * 1024;

/**
 * How the process's pinned memory is shared out. Each figure is a ceiling on the total, so that a lesser need stops
 * first: buffers at five eighths, READs at seven, and only new connections may use the last.
 */
export interface Budget {
  limit: number;
  setByLockLimit: boolean;
  readCeiling: number;
  poolCeiling: number;
  /** Ceph's buffer counts, as bytes. */
  sendCap: number;
  receiveCap: number;
  /** The most that one connection holds for each use. */
  maxWindow: number;
  /** The largest SEND; a power of two. */
  slotBytes: number;
  /** The largest piece of a zero-copy write; 0 if READ is off. */
  readBytes: number;
}

export function powerOfTwoBelow(value: number): number {
  return 2 ** Math.floor(Math.log2(value));
}

export function planBudget(settings: VerbsSettings, lockLimit: number): Budget {
  const limit = Math.min(settings.ms_async_rdma_max_pinned, lockLimit);
  const bufferSize = settings.ms_async_rdma_buffer_size;
  const readBytes = Math.min(MAX_READ_BYTES, Math.max(MAX_SLOT_BYTES, powerOfTwoBelow(limit / 16)));
  return {
    limit,
    setByLockLimit: limit === lockLimit,
    readCeiling: Math.floor((limit * 7) / 8),
    poolCeiling: Math.floor((limit * 5) / 8),
    sendCap: (settings.ms_async_rdma_send_buffers ?? Number.POSITIVE_INFINITY) * bufferSize,
    receiveCap: (settings.ms_async_rdma_receive_buffers || Number.POSITIVE_INFINITY) * bufferSize,
    maxWindow: settings.ms_async_rdma_max_window,
    slotBytes: powerOfTwoBelow(Math.min(MAX_SLOT_BYTES, bufferSize, settings.ms_async_rdma_max_window / 4)),
    readBytes: settings.ms_async_rdma_zero_copy_threshold > 0 ? readBytes : 0,
  };
}
