// The header of every SEND. docs/wire-format.md is its specification.

export const HEADER_BYTES = 8;

/** Offsets within the header. */
export const Field = {
  type: 0,
  flags: 1,
  largeCredits: 2,
  largeSizeLog2: 3,
  baseCredits: 4,
  readsCompleted: 5,
  readsRejected: 6,
  /** So many messages follow that are all data, with no header. 0 unless both ends have `directSends`. */
  directCount: 7,
} as const;

export const Type = {
  /** Only the header. */
  creditUpdate: 1,
  data: 2,
  /** u64 address, u32 key, u32 length. */
  advertisement: 3,
  /** u32 bytes received so far, modulo 2^32. */
  end: 4,
  /** As `end`, and the sender is gone. */
  close: 5,
  /** As `close`, but the stream was cut. */
  reset: 6,
} as const;

export const ADVERTISEMENT_BYTES = 16;
export const END_BYTES = 4;

export const Flag = {
  /** The sender had more to write than credits. */
  stalled: 1,
  /** Send no data or advertisement until a header comes without this. */
  full: 2,
  /** Spend the large credits that you hold. */
  reclaim: 4,
  /** Your end has arrived, and so has every byte before it. */
  endAcked: 8,
  /** Answer with any message. */
  ping: 16,
} as const;

/** A connection's own page holds its base slots and, in the rest, one send slot. */
export const PAGE_BYTES = 4096;
export const BASE_SLOTS = 4;
export const BASE_SLOT_BYTES = 768;

/** What the two ends agreed on. */
export interface NegotiatedLimits {
  depth: number;
  /** The largest slot that either end grants. */
  slotBytes: number;
  /** The largest advertisement; 0 if READ is off. */
  readBytes: number;
  /** Advertisements that may await their answers. */
  advertisements: number;
  directSends: boolean;
  peerBaseSlots: number;
  peerBaseSlotBytes: number;
}
