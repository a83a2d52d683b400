// The addon's chunks come back only through garbage collection, and nearly all of them die young. Left alone, V8
// answers a fast stream of them with one full collection after another, which costs more than the transfer.
import { getHeapStatistics } from 'node:v8';
import type { Addon } from '@verbline/native';

const MIB = 1024 * 1024;
/** V8 collects its young generation once the buffers in it weigh this much. */
const YOUNG_BYTES = 32 * MIB;
/** Also the most that chunks which outlived their youth can pile up before a full collection. */
const ADVANCE_BYTES = 256 * MIB;

let advance = 0;
let bytesUntilAdvance = YOUNG_BYTES;

/** Call with each chunk that the addon has lent. */
export function paceCollection(addon: Addon, chunk: Buffer): Buffer {
  if (advance >= chunk.length) {
    report(addon, -chunk.length);
  } else {
    bytesUntilAdvance -= chunk.length;
    if (bytesUntilAdvance <= 0) payInAdvance(addon);
  }
  // V8 weighs its young buffers only when it allocates one itself.
  new ArrayBuffer(128);
  return chunk;
}

/** Withdraws what was reported and not used. */
export function stopPacing(addon: Addon): void {
  if (advance > 0) report(addon, -advance);
  bytesUntilAdvance = YOUNG_BYTES;
}

/**
 * A full collection starts when outside memory has grown by more than about the size of the heap, which in a small
 * process comes before any young one. Reporting the growth in one step costs one full collection for all of it.
 */
function payInAdvance(addon: Addon): void {
  const isSmall = getHeapStatistics().used_heap_size < YOUNG_BYTES;
  if (isSmall) report(addon, ADVANCE_BYTES - advance);
  bytesUntilAdvance = isSmall ? 0 : ADVANCE_BYTES;
}

function report(addon: Addon, change: number): void {
  advance += change;
  addon.adjustExternalMemory(change);
}
