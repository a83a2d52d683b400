// What we know of InfiniBand and RoCE devices, from their drivers' source. docs/hardware.md says which have been run.
import { DEFAULT_QUIRKS, E810, NO_BUFFERS, powerOfTwoAbove, QLOGIC, type Quirks } from '@verbline/verbs';

const mellanoxCq = (entries: number): number[] => [powerOfTwoAbove(entries + 1) * 64];

/** rdmavt grants no inline size, and ignores the flag. */
const RDMAVT: Partial<Quirks> = { inlineSteps: [0], queueBuffers: NO_BUFFERS };

/** By the driver of the PCI function, which may be that of its Ethernet side. */
const BY_DRIVER: Record<string, Partial<Quirks>> = {
  mlx5_core: {
    queueBuffers: {
      // A send entry has room for the largest request, which binds a memory window.
      queuePair: (sends, receives, inline) => [
        powerOfTwoAbove(sends * Math.ceil((196 + inline) / 64) * 64) + powerOfTwoAbove(receives) * 16,
      ],
      cq: mellanoxCq,
    },
  },
  mlx4_core: {
    queueBuffers: {
      queuePair(sends, receives, inline) {
        const entry = powerOfTwoAbove(Math.max(64, 36 + inline + 4 * Math.ceil(inline / 60)));
        return [powerOfTwoAbove((sends + 1) * entry + 2048) + powerOfTwoAbove(receives) * 16];
      },
      cq: mellanoxCq,
    },
  },
  // Newer stacks do not round, and pin up to a quarter less.
  bnxt_en: {
    inlineSteps: [96, 0],
    queueBuffers: {
      queuePair: (sends, receives) => [powerOfTwoAbove(sends + 129) * 144, powerOfTwoAbove(receives + 1) * 128],
      cq: (entries) => [powerOfTwoAbove(entries + 1) * 32],
    },
  },
  ice: E810,
  qede: QLOGIC,
  // It reports whatever inline size was asked for, but ignores the flag and reads the buffer later.
  mana: {
    inlineSteps: [0],
    queueBuffers: {
      queuePair: (sends, receives) => [sends * 128, sends * 32, receives * 32, 64].map(powerOfTwoAbove),
      cq: (entries) => [powerOfTwoAbove(entries) * 64],
    },
  },
  hfi1: RDMAVT,
  ib_qib: RDMAVT,
  rxe: { queueBuffers: NO_BUFFERS, postsBySystemCall: true, isSoftware: true },
};

export function quirksOf(driver: string): Quirks {
  return { ...DEFAULT_QUIRKS, ...BY_DRIVER[driver] };
}
