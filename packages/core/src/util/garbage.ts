// A program may keep a chunk, so each is a fresh buffer. Left alone, V8 answers a flow of those with one full collection
// after another, and malloc hands their pages back to the kernel only to fault them in again.
import { requireInstalled } from './package.js';
import { clearInterval, setInterval } from './timers.js';

const MiB = 2 ** 20;
const LEAST_INTERVAL_BYTES = 8 * MiB;
const MOST_INTERVAL_BYTES = 1024 * MiB;
/** Allocating the least interval within this time counts as bulk, and a longer pause ends it. */
const BULK_MILLISECONDS = 1000;
/** About what a collection saves. One that takes longer is copying the program's own young objects. */
const WORTHWHILE_MILLISECONDS = 1.5;
/** Below malloc's lowest threshold for mapping a block apart. */
const PIECE_BYTES = 100 * 1024;
const RESERVED_PIECES = 300;

type Collector = (options: { type: 'minor' }) => void;

let collect: Collector | false | undefined;
let allocated = 0;
let interval = LEAST_INTERVAL_BYTES;
let lastCollectedAt = Number.NEGATIVE_INFINITY;
let quietTimer: NodeJS.Timeout | undefined;
/** malloc returns only the top of its heap, so this block keeps the free memory beneath it. No setting of malloc's changes. */
let topOfHeap: ArrayBufferLike | undefined;

/** Call it for each fresh buffer of received bytes. While they come in bulk, it has them collected young. */
export function noteAllocation(bytes: number): void {
  allocated += bytes;
  if (allocated >= interval) collectYoung();
}

/** For the rest of this thread's life. */
export function leaveGarbageAlone(): void {
  collect = false;
}

function collectYoung(): void {
  allocated = 0;
  const start = performance.now();
  if (start - lastCollectedAt < (BULK_MILLISECONDS * interval) / LEAST_INTERVAL_BYTES) {
    collect ??= findCollector();
    if (!collect) return;
    if (!quietTimer) beginBulk();
    collect({ type: 'minor' });
    const hasPaid = performance.now() - start < WORTHWHILE_MILLISECONDS;
    interval = hasPaid ? Math.max(LEAST_INTERVAL_BYTES, interval / 2) : Math.min(MOST_INTERVAL_BYTES, interval * 2);
  }
  lastCollectedAt = start;
}

function beginBulk(): void {
  topOfHeap = Array.from({ length: RESERVED_PIECES }, () => Buffer.allocUnsafeSlow(PIECE_BYTES)).at(-1)?.buffer;
  quietTimer = setInterval(endIfQuiet, BULK_MILLISECONDS).unref();
}

function endIfQuiet(): void {
  if (performance.now() - lastCollectedAt < (BULK_MILLISECONDS * interval) / LEAST_INTERVAL_BYTES) return;
  clearInterval(quietTimer);
  // The block is old by now. A transfer gives it a young owner, which a minor collection frees.
  structuredClone(topOfHeap, { transfer: [topOfHeap as ArrayBuffer] });
  quietTimer = topOfHeap = undefined;
  interval = LEAST_INTERVAL_BYTES;
  if (collect) collect({ type: 'minor' });
}

/** V8 gives `gc` to each context that is made while the flag is set. Other runtimes have no such thing. */
function findCollector(): Collector | false {
  if (process.versions.bun || process.versions.deno) return false;
  const { runInNewContext } = requireInstalled<typeof import('node:vm')>('node:vm');
  const { setFlagsFromString } = requireInstalled<typeof import('node:v8')>('node:v8');
  const exposed = runInNewContext('globalThis.gc');
  if (exposed) return exposed;
  setFlagsFromString('--expose-gc');
  const found = runInNewContext('globalThis.gc');
  setFlagsFromString('--no-expose-gc');
  return found ?? false;
}
