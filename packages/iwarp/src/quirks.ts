import { DEFAULT_QUIRKS, type DeviceIdentity, type Quirks } from '@verbline/verbs';

const IWARP: Quirks = {
  ...DEFAULT_QUIRKS,
  // These fit, in turn, most cards, the E810, siw and the X722.
  inlineSteps: [128, 96, 80, 48, 0],
  // The answer to a READ arrives as a remote write.
  readTargetsAreWritten: true,
  // Some cards take key 0 for a reserved one even when nothing is read.
  probeKey: 1,
  closedPostErrors: ['ENOTCONN'],
};

const BY_DRIVER: Record<string, Partial<Quirks>> = {
  siw: {
    inlineSteps: [80, 48, 0],
    pinsQueues: false,
    postsBySystemCall: true,
    readIsCheaper: false,
    // From this size up, it lends an unsignalled SEND's pages to TCP, which may still send them after a later SEND has
    // completed and the buffer has been used again. It copies a signalled one.
    signalFromBytes: 4096,
    // Its library takes the mapping offset 0x90000 for "invalid", though the kernel hands it out like any other, and
    // from then on every new queue fails with EINVAL. A queue of this size lies across that offset.
    spacerCqEntries: 16384,
  },
};

export function quirksOf({ driver }: DeviceIdentity): Quirks {
  return { ...IWARP, ...BY_DRIVER[driver] };
}
