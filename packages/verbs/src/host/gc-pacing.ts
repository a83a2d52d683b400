// The addon's chunks come back only through garbage collection, and nearly all of them die young. Left alone, V8
// answers a fast stream of them with one full collection after another, which costs more than the transfer.
import { getHeapStatistics } from 'node:v8';
import type { Addon } from '@verbline/native';

const MIB = 1024 * 1024;
/** V8 collects its young generation once the buffers in it weigh this much. */
const YOUNG_BYTES = 32 * MIB;
const ADVANCE_BYTES = 1024 * MIB;
/** The advance hides every buffer that dies old, so we watch for those ourselves. */
const MAX_GROWTH_BYTES = 4 * YOUNG_BYTES;

let advance = 0;
let bytesUntilCheck = YOUNG_BYTES;
/** The least that the process's buffers have weighed since the last advance. */
let leastHeld = 0;

/** Call with each chunk that the addon has lent. */
export function paceCollection(addon: Addon, chunk: Buffer): Buffer {
  if (advance >= chunk.length) report(addon, -chunk.length);
  bytesUntilCheck -= chunk.length;
  if (bytesUntilCheck <= 0) check(addon);
  // V8 weighs its young buffers only when it allocates one itself.
  new ArrayBuffer(128);
  return chunk;
}

/** Withdraws what was reported and not used. */
export function stopPacing(addon: Addon): void {
  if (advance > 0) report(addon, -advance);
  bytesUntilCheck = YOUNG_BYTES;
}

/**
 * A full collection starts when outside memory has grown by more than about the size of the heap, which in a small
 * process comes before any young one. Reporting the growth in one step costs one full collection for all of it.
 */
function check(addon: Addon): void {
  const { used_heap_size: heap, external_memory: held } = getHeapStatistics();
  leastHeld = Math.min(leastHeld, held);
  bytesUntilCheck = YOUNG_BYTES;
  if (advance >= YOUNG_BYTES && held - leastHeld < MAX_GROWTH_BYTES) return;
  stopPacing(addon);
  leastHeld = held;
  if (heap < YOUNG_BYTES) report(addon, ADVANCE_BYTES);
}

function report(addon: Addon, change: number): void {
  advance += change;
  addon.adjustExternalMemory(change);
}
