import type { RdmaCounts } from '@verbline/core';
import type { PoolRegion, QueuePair } from '../device.js';
import type { Budget } from '../engine/budget.js';
import type { Engine } from '../engine/engine.js';
import type { VerbsSettings } from '../settings.js';
import type { Terms } from './message.js';

/** What the parts of one stream have in common. */
export interface Link {
  readonly engine: Engine;
  readonly qp: QueuePair;
  /** The depth of our own queues. */
  readonly depth: number;
  readonly inline: number;
  readonly page: PoolRegion;
  readonly settings: VerbsSettings;
  readonly budget: Budget;
  readonly counts: RdmaCounts;
  /** Our own limits, until the peer's are known. */
  terms: Terms;
}

/** A tag holds the kind of request, since a failed completion does not, and below it the request's number. */
export const Tag = { receive: 0x1_0000, send: 0x2_0000, read: 0x3_0000, probe: 0x4_0000 } as const;
export const TAG_PLACE = 0xffff;

export function zeroCounts(): RdmaCounts {
  return {
    sends: 0,
    inlineSends: 0,
    signalledSends: 0,
    creditStalls: 0,
    copiedBytesOut: 0,
    copiedBytesIn: 0,
    zeroCopyBytesOut: 0,
    zeroCopyBytesIn: 0,
    zeroCopyFallbacks: 0,
  };
}
