// A program may keep a chunk, so each is a fresh buffer. Left alone, V8 answers a flow of those with one full collection
// after another, and malloc hands their pages back to the kernel only to fault them in again.
import { requireInstalled } from './package.js';
import { clearInterval, setInterval } from './timers.js';

const INTERVAL_BYTES = 8 * 2 ** 20;
/** Full collections that follow each other within this time show a heap so small that one interval's garbage fills it. */
const SMALL_HEAP_MILLISECONDS = 60;
/** After so many in quick succession, the program is one that keeps its chunks. Minor collections only make those old. */
const MOST_QUICK_FULLS = 8;
/** Counts of minor collections after a full one: below the first the next is quick, and at the second they have stopped. */
const BETWEEN_FULL = { few: 16, many: 4096 };
/** Allocating an interval's bytes within this time counts as bulk, and a longer pause ends it. */
const BULK_MILLISECONDS = 1000;
/** About what a collection saves. One that takes longer is copying the program's own young objects. */
const WORTHWHILE_MILLISECONDS = 2;
/** A few slow ones say little: the thread may have lost its processor, or a full collection may be under way. */
const SLOW_IN_A_ROW = 32;
/** After those it rests for this many times what they took, which bounds the cost where it does not pay. */
const REST_FACTOR = 30;
/** Below malloc's lowest threshold for mapping a block apart. */
const PIECE_BYTES = 100 * 1024;
const RESERVED_PIECES = 300;

/** The `kind` of its performance entry. */
const FULL_COLLECTION = 4;

type Collector = (options: { type: 'minor' }) => void;

let collect: Collector | false | undefined;
let allocated = 0;
let interval = INTERVAL_BYTES;
let quickFulls = 0;
let lastFullAt = 0;
let observer: InstanceType<typeof PerformanceObserver> | undefined;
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
  if (++sinceFull === BETWEEN_FULL.many) forgetFulls();
  const cost = performance.now() - start;
  if (cost < WORTHWHILE_MILLISECONDS) slow.length = 0;
  else if (slow.push(cost) === SLOW_IN_A_ROW) {
    restsUntil = start + REST_FACTOR * SLOW_IN_A_ROW * Math.min(...slow.splice(0));
  }
}

/** A program that copies what it receives, as Node's HTTP client does, makes more garbage than we count. */
function noteFull(): void {
  const now = performance.now();
  if (sinceFull < BETWEEN_FULL.few && now >= restsUntil) {
    quickFulls = (quickFulls + 1) % MOST_QUICK_FULLS;
    if (now - lastFullAt < SMALL_HEAP_MILLISECONDS) interval = Math.max(INTERVAL_BYTES / 4, interval / 2);
    if (quickFulls === 0) restsUntil = now + REST_FACTOR * MOST_QUICK_FULLS * (now - lastFullAt);
  }
  lastFullAt = now;
  slow.length = 0;
  sinceFull = 0;
}

function forgetFulls(): void {
  quickFulls = 0;
  interval = INTERVAL_BYTES;
}

function beginBulk(): void {
  topOfHeap = Array.from({ length: RESERVED_PIECES }, () => Buffer.allocUnsafeSlow(PIECE_BYTES)).at(-1)?.buffer;
  observer = new PerformanceObserver((list) => {
    if (list.getEntries().some((entry) => Reflect.get(entry, 'detail').kind === FULL_COLLECTION)) noteFull();
  });
  observer.observe({ entryTypes: ['gc'] });
  quietTimer = setInterval(endIfQuiet, BULK_MILLISECONDS).unref();
}

function endIfQuiet(): void {
  if (performance.now() - lastIntervalAt < BULK_MILLISECONDS) return;
  clearInterval(quietTimer);
  observer?.disconnect();
  // The block is old by now. A transfer gives it a young owner, which a minor collection frees.
  structuredClone(topOfHeap, { transfer: [topOfHeap as ArrayBuffer] });
  quietTimer = topOfHeap = undefined;
  sinceFull = BETWEEN_FULL.few;
  forgetFulls();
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
