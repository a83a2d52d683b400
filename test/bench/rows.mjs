// What is measured, beside what, and the targets.
import { rxe, siw } from '../lab/devices.js';

/**
 * @typedef {Partial<import('./measure.mjs').Job> & { label: string }} Contender How it differs from the row's work.
 * @typedef {object} Comparison A target is the least gain, or for a metric by difference the most that we may add.
 * @property {Contender} beside
 * @property {number} [target]
 * @property {number} [heapTarget]
 *
 * @typedef {object} Row
 * @property {string} id
 * @property {string} title
 * @property {keyof typeof metrics} metric
 * @property {Partial<import('./measure.mjs').Job>} work Ours, over the sockets of the device in use unless it says so.
 * @property {Comparison[]} comparisons
 */

const [KiB, MiB] = [2 ** 10, 2 ** 20];

/** `of` turns a probe's result into the figure. Figures that may be near zero are compared by their difference. */
export const metrics = {
  time: { unit: 'us', probe: 'rate', of: ({ value }) => 1e6 / value, isCost: true },
  rate: { unit: '/s', probe: 'rate' },
  speed: { unit: 'MB/s', probe: 'rate', of: ({ value }, { size }) => (value * size) / 1e6 },
  cpuEach: { unit: 'us of CPU', probe: 'rate', of: ({ cpu }) => cpu, isCost: true },
  latency99: { unit: 'ms', probe: 'latency99', byDifference: true },
  lateness: { unit: 'ms', probe: 'timerLateness', byDifference: true },
  memory: { unit: 'MiB', probe: 'resident', of: ({ value }) => value / MiB, byDifference: true },
  cpu: { unit: '% CPU', probe: 'cpuShare', of: ({ value }) => 100 * value, byDifference: true },
};

const c = { label: 'C', implementation: 'c', type: undefined };
const net = { label: 'node:net', implementation: 'sockets', type: undefined };
const unix = { ...net, label: 'Unix socket', overUnixSocket: true };
const http = { label: 'node:http', type: undefined, routes: undefined };
const zeromq = { label: 'zeromq', implementation: 'zeromq', type: undefined };
const onTcp = { label: 'async+posix', type: 'async+posix' };
const copy = { label: 'Buffer.copy', implementation: 'copy', type: undefined };
const roundTrip = { label: 'a round trip', implementation: 'sockets', pattern: 'request', depth: undefined };

/** A row with a `heapTarget` is measured with the large heap too. */
const vs = (beside, target, heapTarget) => ({ beside, target, heapTarget });
const sizeName = (size) => (size >= MiB && `${size / MiB} MiB`) || (size >= KiB && `${size / KiB} KiB`) || `${size} B`;
const sizeId = (size) => sizeName(size).replace(/ |i?B/g, '').toLowerCase();

/** @returns {Row} */
const row = (id, title, metric, work, ...comparisons) => ({ id, title, metric, work, comparisons });

function request(size, ...others) {
  const work = { pattern: 'request', size };
  return row(`request-${sizeId(size)}`, `${sizeName(size)} request and reply`, 'time', work, ...others);
}

const stream = (size, ...others) =>
  row(`stream-${sizeId(size)}`, `Stream of ${sizeName(size)} writes`, 'speed', { pattern: 'stream', size }, ...others);

const onread = (...others) =>
  row('onread', 'Stream with `onread` and `allocate`', 'speed', { ...stream(MiB).work, onread: true }, ...others);

function preloaded(size, depth, ...others) {
  const work = { implementation: 'http', size, depth, routes: '0.0.0.0/0, [::/0]' };
  return row(`http-${sizeId(size)}-${depth}`, `HTTP, ${sizeName(size)} at depth ${depth}`, 'rate', work, ...others);
}

const pacedWork = { ...preloaded(100, 1).work, perSecond: 4000 };
const paced = row('http-paced', 'HTTP, 4,000 requests a second', 'cpuEach', pacedWork, vs(http, 1));

function messenger(size, depth, ...others) {
  const metric = (depth === 1 && 'time') || (size >= 64 * KiB && 'speed') || 'rate';
  const work = { implementation: 'messenger', pattern: 'request', size, depth };
  const title = `Messenger, ${sizeName(size)} at depth ${depth}`;
  return row(`messenger-${sizeId(size)}-${depth}`, title, metric, work, ...others);
}

function borrowing(...others) {
  const work = { ...messenger(MiB, 4).work, into: true, borrow: true };
  return row('messenger-borrow', 'The same with `borrow` and `into`', 'speed', work, ...others);
}

const priority = row(
  'messenger-priority',
  'Messenger, 99th percentile of 64 B beside 64 MiB replies',
  'latency99',
  { ...messenger(64, 1).work, backgroundBytes: 64 * MiB },
  vs({ label: 'alone', backgroundBytes: undefined }, 10),
);

function region(pattern, size, depth, ...others) {
  const title = `Region, ${sizeName(size)} ${pattern}s at depth ${depth}`;
  const work = { implementation: 'region', pattern, size, depth };
  return row(`region-${pattern}-${sizeId(size)}`, title, depth === 1 ? 'time' : 'speed', work, ...others);
}

const batch = { implementation: 'region', pattern: 'readv', size: 4 * MiB, depth: 1 };
const small = request(64).work;
const connecting = { pattern: 'connect', size: 64 };
const thousandIdle = { ...small, pattern: 'idle', connections: 1000, usesEachOnce: true };
const connect = row('connect', 'Connecting', 'time', connecting, vs(onTcp));
const timer = row('timer', "A 1 ms timer's lateness in a stream", 'lateness', stream(64 * KiB).work, vs(onTcp, 2));
const idle = row('idle', '1,000 idle connections', 'cpu', thousandIdle, vs(net, 1));

const bypassRows = [
  request(64, vs(net, 1), vs(c, 1 / 1.6)),
  request(4 * KiB, vs(net, 1), vs(c, 1 / 2)),
  request(64 * KiB, vs(net, 1)),
  request(MiB, vs(net, 2, 8)),
  stream(64 * KiB, vs(net, 2, 10)),
  onread(vs(c, 0.7)),
  preloaded(100, 1, vs(http, 3)),
  preloaded(100, 32, vs(http, 1.3)),
  preloaded(MiB, 1, vs(http, 1.5, 4)),
  paced,
  messenger(64, 1, vs({ ...c, depth: undefined }, 1 / 3)),
  region('read', 64, 1, vs(c, 1 / 2)),
  region('write', MiB, 16, vs(c, 0.9)),
  row('region-readv', 'Region, `readv` of 1,024 pieces of 4 KiB', 'speed', batch, vs(c, 0.9)),
  timer,
];

/** Shared memory must not lose to TCP where it cannot poll in peace. */
const crowded = (id, title, changes) =>
  row(id, `64 B request and reply, ${title}`, 'time', { ...small, ...changes }, vs(net, 1));

const shmRows = [
  request(64, vs(net, 1), vs(unix, 4)),
  request(64 * KiB, vs(net, 1)),
  request(MiB, vs(net, 3, 12)),
  stream(64 * KiB, vs(net, 3, 15)),
  preloaded(100, 1, vs(http, 3)),
  preloaded(100, 32, vs(http, 1.3)),
  preloaded(MiB, 1, vs(http, 2, 6)),
  paced,
  messenger(MiB, 4, vs(zeromq, 2, 5)),
  borrowing(vs({ ...zeromq, into: undefined, borrow: undefined }, 5)),
  region('read', 64, 1, vs(roundTrip, 2)),
  ...['read', 'write'].map((pattern) => region(pattern, MiB, 16, vs(copy, 0.8))),
  crowded('one-core', 'both ends on one core', { onOneCore: true }),
  crowded('loaded', 'every core busy', { isLoaded: true }),
  connect,
  idle,
  row('memory', '1,000 idle connections', 'memory', thousandIdle, vs({ label: 'one', connections: 1 }, 64)),
];

const unrouted = { ...connecting, type: undefined, routes: '192.0.2.0/24' };

const tcpRows = [
  row('unrouted', 'Connecting, outside the routes', 'time', unrouted, vs({ ...net, routes: undefined }, 0.95)),
  messenger(64, 1, vs(zeromq, 2)),
  messenger(4 * KiB, 128, vs(zeromq, 2)),
  messenger(MiB, 4, vs(zeromq, 1.2, 2.5)),
  borrowing(vs({ ...zeromq, into: undefined, borrow: undefined }, 2)),
  priority,
];

const deviceRows = [
  request(64, vs(net), vs(c)),
  request(64 * KiB, vs(net), vs(c)),
  stream(MiB, vs(net), vs(c)),
  preloaded(100, 1, vs(http)),
  row(
    'busy',
    '1,000 busy connections under an 8 MiB limit, 4 KiB requests',
    'rate',
    { pattern: 'request', size: 4 * KiB, connections: 1000, lowLockLimit: true },
    vs({ label: '10 connections', connections: 10 }, 0.5),
  ),
  connect,
  region('read', MiB, 16, vs(c, 0.9)),
];

const bothCards = [rxe.host, siw.host];
const pairRows = ['read', 'write'].map((pattern) =>
  row(
    `cards-${pattern}`,
    `Region, 256 KiB ${pattern}s over two cards`,
    'speed',
    { implementation: 'region', pattern, size: 256 * KiB, depth: 8, cards: bothCards },
    vs({ label: 'one card', cards: bothCards.slice(0, 1) }, 1.8),
  ),
);

/**
 * @param {{ type: string, device?: string, rate?: string }} link
 * @returns {Row[]}
 */
export function rowsFor({ type, device, rate }) {
  if (rate) return pairRows;
  if (!device) return type === 'async+shm' ? shmRows : tcpRows;
  return device === 'bypass0' ? bypassRows : deviceRows;
}
