// What we know of InfiniBand and RoCE devices, from their drivers' source. docs/hardware.md says which have been run.
import { DEFAULT_QUIRKS, type DeviceIdentity, NO_BUFFERS, powerOfTwoAbove, type Quirks } from '@verbline/verbs';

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
  // The E810 in RoCE mode.
  ice: {
    inlineSteps: [96, 0],
    queueBuffers: {
      queuePair(sends, receives, inline) {
        const quanta = inline > 39 ? 4 : inline > 8 ? 2 : 1;
        return [32 * powerOfTwoAbove(sends * quanta + 258) + Math.max(4096, 32 * powerOfTwoAbove(receives + 1)) + 64];
      },
      cq: (entries) => [(entries + 1) * 64, 64],
    },
  },
  qede: { queueBuffers: { queuePair: (sends, receives) => [sends * 288, receives * 64], cq: (n) => [(n + 1) * 32] } },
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

export function quirksOf({ driver }: DeviceIdentity): Quirks {
  return { ...DEFAULT_QUIRKS, ...BY_DRIVER[driver] };
}
