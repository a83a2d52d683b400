import { USUAL_SLOT_BYTES } from '../device/device.js';
import type { VerbsSettings } from '../settings.js';

const MAX_SLOT_BYTES = 256 * 1024;
const MAX_READ_BYTES = 1024 * 1024;

/**
 * How the process's pinned memory is shared out, so that a lesser need stops first. Buffers get five eighths of what
 * all else leaves. READs and `allocate` stop when the total reaches seven eighths; only new connections use the last.
 */
export interface Budget {
  limit: number;
  setByLockLimit: boolean;
  readCeiling: number;
  /** Ceph's buffer counts, as bytes. */
  sendCap: number;
  receiveCap: number;
  /** The most that one connection holds for each use. */
  maxWindow: number;
  /** The largest SEND; a power of two. */
  slotBytes: number;
  /** The largest piece of a zero-copy write; 0 if READ is off. */
  readBytes: number;
  /** Writes from this size up go by READ: always, or only on a device where that costs less than copying. */
  readFromBytes: number;
  readOnlyIfCheaper: boolean;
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
  const { ms_async_rdma_buffer_size: bufferSize, ms_async_rdma_zero_copy_threshold: threshold } = settings;
  const readBytes = Math.min(MAX_READ_BYTES, Math.max(USUAL_SLOT_BYTES, powerOfTwoBelow(limit / 16)));
  const largestSend = isSet?.('ms_async_rdma_buffer_size') ? Math.min(MAX_SLOT_BYTES, bufferSize) : MAX_SLOT_BYTES;
  const thresholdIsSet = isSet?.('ms_async_rdma_zero_copy_threshold');
  return {
    limit,
    setByLockLimit: limit === lockLimit,
    readCeiling: Math.floor((limit * 7) / 8),
    sendCap: (settings.ms_async_rdma_send_buffers ?? Number.POSITIVE_INFINITY) * bufferSize,
    receiveCap: (settings.ms_async_rdma_receive_buffers || Number.POSITIVE_INFINITY) * bufferSize,
    maxWindow: settings.ms_async_rdma_max_window,
    slotBytes: powerOfTwoBelow(Math.min(largestSend, settings.ms_async_rdma_max_window / 4)),
    readBytes: threshold > 0 ? readBytes : 0,
    // A READ waits for the peer's process, and a write within the allowance must not.
    readFromBytes: thresholdIsSet ? threshold : Math.max(threshold, settings.ms_async_rdma_allowance + 1),
    readOnlyIfCheaper: !thresholdIsSet,
  };
}
