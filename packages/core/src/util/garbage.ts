// A program may keep a chunk, so each is a fresh buffer. Left alone, V8 answers a flow of those with one full collection
// after another, and malloc hands their pages back to the kernel only to fault them in again.
import { requireInstalled } from './package.js';
import { clearInterval, setInterval } from './timers.js';

const INTERVAL_BYTES = { least: 2 * 2 ** 20, most: 8 * 2 ** 20 };
/** Counts of minor collections between full ones, at which the interval halves and doubles. */
const BETWEEN_FULL = { few: 16, many: 4096 };
/** Allocating an interval's bytes within this time counts as bulk, and a longer pause ends it. */
const BULK_MILLISECONDS = 1000;
/** About what a collection saves. One that takes longer is copying the program's own young objects. */
const WORTHWHILE_MILLISECONDS = 2;
/** One slow collection says little: the thread may have lost its processor. */
const SLOW_IN_A_ROW = 6;
/** After those it rests for this many times what they took, which bounds the cost where it does not pay. */
const REST_FACTOR = 40;
/** Below malloc's lowest threshold for mapping a block apart. */
const PIECE_BYTES = 100 * 1024;
const RESERVED_PIECES = 300;

type Collector = (options: { type: 'minor' }) => void;

let collect: Collector | false | undefined;
let allocated = 0;
let interval = INTERVAL_BYTES.most;
let sinceFull = BETWEEN_FULL.few;
let lastIntervalAt = Number.NEGATIVE_INFINITY;
const slow: number[] = [];
let restsUntil = 0;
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
  const start = performance.now();
  const isBulk = start - lastIntervalAt < BULK_MILLISECONDS;
  allocated = 0;
  lastIntervalAt = start;
  if (!isBulk || start < restsUntil) return;
  collect ??= findCollector();
  if (!collect) return;
  if (!quietTimer) beginBulk();
  collect({ type: 'minor' });
  if (++sinceFull % BETWEEN_FULL.many === 0) interval = Math.min(INTERVAL_BYTES.most, 2 * interval);
  const cost = performance.now() - start;
  if (cost < WORTHWHILE_MILLISECONDS) slow.length = 0;
  else if (slow.push(cost) === SLOW_IN_A_ROW) {
    restsUntil = start + REST_FACTOR * SLOW_IN_A_ROW * Math.min(...slow.splice(0));
  }
}

/** A program that copies what it receives, as Node's HTTP client does, makes more garbage than we count. */
const fullCollections = new FinalizationRegistry<ArrayBufferLike | undefined>((bulk) => {
  if (bulk !== topOfHeap) return;
  if (sinceFull < BETWEEN_FULL.few) interval = Math.max(INTERVAL_BYTES.least, interval / 2);
  sinceFull = 0;
  fullCollections.register({}, bulk);
});

function beginBulk(): void {
  topOfHeap = Array.from({ length: RESERVED_PIECES }, () => Buffer.allocUnsafeSlow(PIECE_BYTES)).at(-1)?.buffer;
  fullCollections.register({}, topOfHeap);
  quietTimer = setInterval(endIfQuiet, BULK_MILLISECONDS).unref();
}

function endIfQuiet(): void {
  if (performance.now() - lastIntervalAt < BULK_MILLISECONDS) return;
  clearInterval(quietTimer);
  // The block is old by now. A transfer gives it a young owner, which a minor collection frees.
  structuredClone(topOfHeap, { transfer: [topOfHeap as ArrayBuffer] });
  quietTimer = topOfHeap = undefined;
  [interval, sinceFull] = [INTERVAL_BYTES.most, BETWEEN_FULL.few];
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
