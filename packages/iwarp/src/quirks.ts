// What we know of iWARP devices, from their drivers' source. docs/hardware.md says which have been run.
import { DEFAULT_QUIRKS, E810, intelRings, NO_BUFFERS, powerOfTwoAbove, QLOGIC, type Quirks } from '@verbline/verbs';

const IWARP: Quirks = {
  ...DEFAULT_QUIRKS,
  // These fit, in turn, most cards, the E810, siw and the X722.
  inlineSteps: [128, 96, 80, 48, 0],
  // The answer to a READ arrives as a remote write.
  readTargetsAreWritten: true,
  // iWARP leaves acknowledging to TCP.
  writesCompleteEarly: true,
  closedPostErrors: ['ENOTCONN'],
};

/** By the driver of the PCI function, which may be that of its Ethernet side. */
const BY_DRIVER: Record<string, Partial<Quirks>> = {
  // The X722, under irdma or the older i40iw.
  i40e: {
    inlineSteps: [48, 0],
    queueBuffers: {
      queuePair: (sends, receives, inline) => intelRings(sends * (inline > 16 ? 2 : 1), receives * 4),
      cq: (entries) => [(entries + 2) * 32, 64],
    },
  },
  ice: E810,
  cxgb4: { queueBuffers: NO_BUFFERS, closedPostErrors: ['EINVAL'] },
  qede: QLOGIC,
  erdma: {
    inlineSteps: [96, 0],
    queueBuffers: {
      queuePair: (sends, receives) => [powerOfTwoAbove(sends) * 128, powerOfTwoAbove(receives) * 32],
      cq: (entries) => [powerOfTwoAbove(entries) * 32],
    },
  },
  siw: {
    inlineSteps: [80, 48, 0],
    postsBySystemCall: true,
    isSoftware: true,
    queueBuffers: NO_BUFFERS,
    // It makes its TCP connection within the call. A card returns at once, and goes on trying by itself.
    connectIsInterruptible: true,
    // From this size up, it lends an unsignalled SEND's pages to TCP, which may still send them after a later SEND has
    // completed and the buffer has been used again. It copies a signalled one.
    signalFromBytes: 4096,
    // It always lends them for the answer to a READ.
    lendsPages: true,
    // Its library takes the mapping offset 0x90000 for "invalid", though the kernel hands it out like any other, and
    // from then on every new queue fails with EINVAL. A queue of this size lies across that offset.
    spacerCqEntries: 16384,
  },
};

export function quirksOf(driver: string): Quirks {
  return { ...IWARP, ...BY_DRIVER[driver] };
}
