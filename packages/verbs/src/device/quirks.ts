/** Which card, or software device, stands behind a name such as `mlx5_0`. */
export interface DeviceIdentity {
  /** The kernel's driver, such as `mlx5_core`, `rxe` or `siw`. */
  driver: string;
}

/** What verbs cannot ask a device, and so must be told. Each backend has a table of these. */
export interface Quirks {
  /** No query gives the inline limit, so these sizes are tried in turn. The last is 0. */
  inlineSteps: readonly number[];
  /** Whether its queues lie in the process's pinned memory. A software device keeps them in the kernel's. */
  pinsQueues: boolean;
  /** Whether the target of a READ must allow remote writes. */
  readTargetsAreWritten: boolean;
  /** The remote key of an empty READ. */
  probeKey: number;
  /** SENDs from this size up are always signalled. */
  signalFromBytes: number;
  /** Whether posting is a system call, which a turn's requests had better share. A card starts on a large SEND at once. */
  postsBySystemCall: boolean;
  /** Whether a large write is faster by READ than by copy. Without it, the cost of registering is measured. */
  readIsCheaper?: boolean;
  /** If not 0, a first completion queue of this size is made and never used. */
  spacerCqEntries: number;
  /** The codes with which it refuses a post once the peer has closed. */
  closedPostErrors: readonly string[];
}

export const DEFAULT_QUIRKS: Quirks = {
  inlineSteps: [128, 96, 48, 0],
  pinsQueues: true,
  readTargetsAreWritten: false,
  probeKey: 0,
  signalFromBytes: Number.POSITIVE_INFINITY,
  postsBySystemCall: false,
  spacerCqEntries: 0,
  closedPostErrors: [],
};
