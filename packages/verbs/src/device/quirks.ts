/** The size of each buffer that a driver pins for a queue. No call reports them. */
export interface QueueBuffers {
  queuePair(sendDepth: number, receiveDepth: number, inline: number): number[];
  cq(entries: number): number[];
}

export function powerOfTwoAbove(value: number): number {
  return 2 ** Math.ceil(Math.log2(value));
}

/** For a device that keeps its queues in the kernel's memory. */
export const NO_BUFFERS: QueueBuffers = { queuePair: () => [], cq: () => [] };

export function pinnedBy(buffers: readonly number[], pageBytes: number): number {
  return buffers.reduce((sum, bytes) => sum + Math.ceil(bytes / pageBytes) * pageBytes, 0);
}

/** What verbs cannot ask a device, and so must be told. Each backend has a table of these. */
export interface Quirks {
  /** No query gives the inline limit, so these sizes are tried in turn. The last is 0; if it is alone, nothing goes inline. */
  inlineSteps: readonly number[];
  queueBuffers: QueueBuffers;
  /** Whether the target of a READ must allow remote writes. */
  readTargetsAreWritten: boolean;
  /** Whether a SEND or WRITE completes once it is sent, and not once the peer's device has it. */
  writesCompleteEarly: boolean;
  /** Whether the answer to a READ may be taken from a region's pages even after they are deregistered. */
  lendsPages?: boolean;
  /** SENDs from this size up are always signalled. */
  signalFromBytes: number;
  /** Whether posting is a system call, which a step's requests had better share. A card starts on a large SEND at once. */
  postsBySystemCall: boolean;
  /** Whether the kernel does its work, and so needs the processor on which we would spin. */
  isSoftware: boolean;
  /** If not 0, a first completion queue of this size is made and never used. */
  spacerCqEntries: number;
  /** The codes with which it refuses a post once the peer has closed. */
  closedPostErrors: readonly string[];
  /** Whether a signal withdraws an `rdma_connect` that has had no answer. */
  connectIsInterruptible: boolean;
}

export const DEFAULT_QUIRKS: Quirks = {
  inlineSteps: [128, 96, 48, 0],
  // An estimate for a card that we do not know: each ring is a power of two, and has a doorbell record.
  queueBuffers: {
    queuePair: (sends, receives, inline) => [
      powerOfTwoAbove(sends * (64 + inline)),
      powerOfTwoAbove(receives * 32),
      64,
      64,
    ],
    cq: (entries) => [powerOfTwoAbove(entries + 1) * 64, 64],
  },
  readTargetsAreWritten: false,
  writesCompleteEarly: false,
  signalFromBytes: Number.POSITIVE_INFINITY,
  postsBySystemCall: false,
  isSoftware: false,
  spacerCqEntries: 0,
  closedPostErrors: [],
  connectIsInterruptible: false,
};

/** Intel's rings count 32-byte quanta and keep some spare. Each fills whole pages, and a small record follows them. */
export function intelRings(sendQuanta: number, receiveQuanta: number): number[] {
  const ring = (quanta: number): number => Math.max(4096, 32 * powerOfTwoAbove(quanta));
  return [ring(sendQuanta + 258) + ring(receiveQuanta + 1) + 64];
}

/** These two speak both RoCE and iWARP. */
export const E810: Partial<Quirks> = {
  inlineSteps: [96, 0],
  queueBuffers: {
    queuePair: (sends, receives, inline) => intelRings(sends * (inline > 39 ? 4 : inline > 8 ? 2 : 1), receives),
    cq: (entries) => [(entries + 1) * 64, 64],
  },
};
export const QLOGIC: Partial<Quirks> = {
  queueBuffers: { queuePair: (sends, receives) => [sends * 288, receives * 64], cq: (entries) => [(entries + 1) * 32] },
};
