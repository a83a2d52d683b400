// A program may keep a chunk, so each is a fresh buffer. Left alone, V8 answers a flow of those with one full collection
// after another, and malloc hands their pages back to the kernel only to fault them in again.
import { requireInstalled } from './package.js';
import { clearInterval, setInterval } from './timers.js';

const INTERVAL_BYTES = 8 * 2 ** 20;
/** Full collections that follow each other within this time show a heap so small that one interval's garbage fills it. */
const SMALL_HEAP_MILLISECONDS = 60;
/** So many of those in a row change the interval. A short one suits a program that copies, and makes long messages grow old. */
const QUICK_FULLS = 4;
const SHORT_INTERVAL = { bytes: 3 * 2 ** 20, count: 4096 };
/** Allocating an interval's bytes within this time counts as bulk, and a longer pause ends it. */
const BULK_MILLISECONDS = 1000;
/** About what a collection saves. One that takes longer is copying the program's own young objects. */
const WORTHWHILE_MILLISECONDS = 2;
/** A few slow ones say little: the thread may have lost its processor, or a full collection may be under way. */
const SLOW_IN_A_ROW = 32;
/** After those it rests for this many times what they took, which bounds the cost where it does not pay. */
const REST_FACTOR = 30;
/** The least piece is below malloc's threshold for mapping a block apart, which rises to the size of each one freed. */
const RESERVE = { bytes: 30 * 2 ** 20, leastPiece: 100 * 1024 };

/** The `kind` of its performance entry. */
const FULL_COLLECTION = 4;

type Collector = (options: { type: 'minor' }) => void;

let collect: Collector | false | undefined;
let allocated = 0;
let shortIntervalsLeft = 0;
let pieceBytes = RESERVE.leastPiece;
let untilReserve = 0;
let quickFulls = 0;
let lastFullAt = Number.NEGATIVE_INFINITY;
let observer: InstanceType<typeof PerformanceObserver> | undefined;
let lastIntervalAt = Number.NEGATIVE_INFINITY;
const slow: number[] = [];
let restsUntil = 0;
let quietTimer: NodeJS.Timeout | undefined;
/** malloc returns only the top of its heap, so these blocks keep the free memory beneath them. No setting of malloc's changes. */
const topOfHeap: ArrayBuffer[] = [];

/** Call it for each fresh buffer of received bytes. While they come in bulk, it has them collected young. */
export function noteAllocation(bytes: number): void {
  allocated += bytes;
  // Larger chunks need larger holes, once a few collections have raised malloc's threshold.
  if (bytes >= 2 * pieceBytes && bytes <= INTERVAL_BYTES) [pieceBytes, untilReserve] = [bytes, 3];
  if (allocated >= (shortIntervalsLeft > 0 ? SHORT_INTERVAL.bytes : INTERVAL_BYTES)) collectYoung();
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
  if (untilReserve > 0 && --untilReserve === 0) reserve(pieceBytes);
  collect({ type: 'minor' });
  if (shortIntervalsLeft > 0) shortIntervalsLeft--;
  const cost = performance.now() - start;
  if (cost < WORTHWHILE_MILLISECONDS) slow.length = 0;
  else if (slow.push(cost) === SLOW_IN_A_ROW) {
    restsUntil = start + REST_FACTOR * SLOW_IN_A_ROW * Math.min(...slow.splice(0));
  }
}

/** A program that copies what it receives, as Node's HTTP client does, makes more garbage than we count. */
function noteFull(): void {
  const now = performance.now();
  if (now - lastFullAt >= SMALL_HEAP_MILLISECONDS) quickFulls = 0;
  else if (++quickFulls % QUICK_FULLS === 0) shortIntervalsLeft = shortIntervalsLeft > 0 ? 0 : SHORT_INTERVAL.count;
  lastFullAt = now;
  slow.length = 0;
}

/** Keeps the last of many pieces and frees the rest. A page of theirs costs memory only once it has been used. */
function reserve(size: number): void {
  const pieces = Array.from({ length: RESERVE.bytes / size }, () => Buffer.allocUnsafeSlow(size));
  topOfHeap.push(pieces.at(-1)?.buffer as ArrayBuffer);
}

function beginBulk(): void {
  reserve(RESERVE.leastPiece);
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
  // The blocks are old by now. A transfer gives them young owners, which a minor collection frees.
  structuredClone(null, { transfer: topOfHeap.splice(0) });
  [quietTimer, pieceBytes, shortIntervalsLeft] = [undefined, RESERVE.leastPiece, 0];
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
