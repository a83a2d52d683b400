// The header of a SEND, which the stream's next bytes follow. docs/wire-format.md is its specification.

export const HEADER_BYTES = 8;

/** Offsets within the header. */
export const Field = {
  flags: 0,
  largeCredits: 1,
  /** Five bits for log2 of the large credits' size, and above them the base credits. */
  sizeAndBaseCredits: 2,
  /** So many messages follow that are all data, with no header. */
  directCount: 3,
  /** u32: the bytes of the peer's stream that have arrived, modulo 2^32. */
  received: 4,
} as const;

export const Flag = {
  /** The sender had more to write than credits. */
  stalled: 1,
  /** Send no data until a header comes without this. */
  full: 2,
  /** Spend the large credits that you hold. */
  reclaim: 4,
  /** Answer with any message. */
  ping: 8,
  /** The stream ends after this message. As in TCP, that counts as one byte. */
  end: 16,
} as const;

/** A connection's own page holds its base slots and, in the rest, one send slot. */
export const PAGE_BYTES = 4096;
export const BASE_SLOTS = 4;
export const BASE_SLOT_BYTES = 768;
