// What is measured, beside what, and the targets.
import { rxe, siw } from '../lab/devices.js';

/**
 * @typedef {Partial<import('./measure.mjs').Job> & { label: string }} Contender How it differs from the row's work.
 * @typedef {{ beside: Contender, atMost?: number, atLeast?: number }} Comparison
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
  time: { unit: 'us', probe: 'rate', of: (rate) => 1e6 / rate },
  rate: { unit: '/s', probe: 'rate' },
  speed: { unit: 'MB/s', probe: 'rate', of: (rate, { size }) => (rate * size) / 1e6 },
  dial: { unit: 'ms', probe: 'dialTime' },
  start: { unit: 'ms', probe: 'startTime', byDifference: true },
  latency99: { unit: 'ms', probe: 'latency99' },
  lateness: { unit: 'ms', probe: 'timerLateness', byDifference: true },
  memory: { unit: 'MiB', probe: 'resident', of: (bytes) => bytes / MiB, byDifference: true },
  cpu: { unit: '% CPU', probe: 'cpuShare', of: (share) => 100 * share, byDifference: true },
};

const c = { label: 'C', implementation: 'c', type: undefined };
const net = { label: 'node:net', implementation: 'sockets', type: undefined };
const unix = { ...net, label: 'Unix socket', overUnixSocket: true };
const zeromq = { label: 'zeromq', implementation: 'zeromq', type: undefined };
const onTcp = { label: 'async+posix', type: 'async+posix' };

const atMost = (bound, beside) => ({ beside, atMost: bound });
const atLeast = (bound, beside) => ({ beside, atLeast: bound });
const sizeName = (size) => (size >= MiB && `${size / MiB} MiB`) || (size >= KiB && `${size / KiB} KiB`) || `${size} B`;
const sizeId = (size) => sizeName(size).replace(/ |i?B/g, '').toLowerCase();

/** @returns {Row} */
function row(id, title, metric, work, ...others) {
  const comparisons = others.map((other) => (other.beside ? other : { beside: other }));
  return { id, title, metric, work, comparisons };
}

const request = (size, ...others) =>
  row(
    `request-${sizeId(size)}`,
    `${sizeName(size)} request and reply`,
    'time',
    { pattern: 'request', size },
    ...others,
  );

const stream = (size, ...others) =>
  row(`stream-${sizeId(size)}`, `Stream of ${sizeName(size)} writes`, 'speed', { pattern: 'stream', size }, ...others);

function onread(size, ...others) {
  const title = `Stream of ${sizeName(size)} writes, \`onread\` and \`allocate\``;
  return row(`onread-${sizeId(size)}`, title, 'speed', { pattern: 'stream', size, onread: true }, ...others);
}

function messenger(size, depth, ...others) {
  const metric = (depth === 1 && 'time') || (size >= 64 * KiB && 'speed') || 'rate';
  const work = { implementation: 'messenger', pattern: 'request', size, depth };
  return row(
    `messenger-${sizeId(size)}-${depth}`,
    `Messenger, ${sizeName(size)} at depth ${depth}`,
    metric,
    work,
    ...others,
  );
}

function messengerInto(size) {
  const { id, title, metric, work } = messenger(size, 4);
  return row(`${id}-into`, `${title}, with \`into\``, metric, { ...work, into: true }, atLeast(1.3, zeromq));
}

const messengerStream = { implementation: 'messenger', pattern: 'stream', size: MiB };
const bare = { label: 'the bare connection', implementation: 'sockets' };

const largeValues = [
  row(
    'messenger-priority',
    'Messenger, 99th percentile of 64 B requests beside 64 MiB replies',
    'latency99',
    { ...messenger(64, 1).work, backgroundBytes: 64 * MiB },
    { label: 'alone', backgroundBytes: undefined },
  ),
  row('messenger-stream', 'Messenger, a stream of 1 MiB writes', 'speed', messengerStream, atLeast(0.7, bare)),
];

function region(pattern, size, depth, ...others) {
  const title = `${sizeName(size)} ${pattern}s of a region, ${depth === 1 ? 'one at a time' : `${depth} outstanding`}`;
  const work = { implementation: 'region', pattern, size, depth };
  return row(`region-${pattern}-${sizeId(size)}`, title, depth === 1 ? 'time' : 'speed', work, ...others);
}

const regionRows = [
  region('read', 64, 1, atMost(2, c)),
  ...['read', 'write'].flatMap((pattern) => [64 * KiB, MiB].map((size) => region(pattern, size, 16, atLeast(0.9, c)))),
];

const regionBatch = row(
  'region-readv',
  'A `readv` of 1,024 pieces of 4 KiB into registered memory',
  'speed',
  { implementation: 'region', pattern: 'readv', size: 4 * MiB, depth: 1 },
  atLeast(0.9, c),
);

const roundTrip = { label: 'a round trip', implementation: 'sockets', pattern: 'request', depth: undefined };
const copy = { label: 'Buffer.copy', implementation: 'copy', type: undefined };

const mappedRegionRows = [
  region('read', 64, 1, atMost(0.5, roundTrip)),
  ...['read', 'write'].map((pattern) => region(pattern, MiB, 16, atLeast(0.8, copy))),
];

const small = { pattern: 'request', size: 64 };
const idle = { pattern: 'idle', size: 64 };

function preloadedHttp(size, bound) {
  const work = { implementation: 'http', size, routes: '0.0.0.0/0, [::/0]' };
  const alone = { label: 'node:http on TCP', type: undefined, routes: undefined };
  const title = `Keep-alive HTTP under the preload, ${sizeName(size)} replies`;
  return row(`http-${sizeId(size)}`, title, 'rate', work, bound ? atLeast(bound, alone) : alone);
}

const unrouted = row(
  'unrouted',
  'A connection that the preload leaves to Node',
  'time',
  { pattern: 'connect', size: 64, type: undefined, routes: '192.0.2.0/24' },
  atMost(1.03, { label: 'no preload', routes: undefined }),
);

const connecting = [
  row('connect-first', 'The first connection', 'dial', idle, onTcp),
  row('connect-later', 'Each later connection', 'time', { pattern: 'connect', size: 64 }, onTcp),
];

const fairness = [
  row('timer-requests', "A 1 ms timer's lateness among 64 B requests", 'lateness', small, atMost(2, onTcp)),
  row('timer-stream', "A 1 ms timer's lateness in a stream", 'lateness', stream(64 * KiB).work, atMost(2, onTcp)),
  row('idle', 'An idle connection', 'cpu', idle, atMost(1, onTcp)),
];

const busyConnections = row(
  'busy-1000',
  '1,000 busy connections under an 8 MiB limit, 4 KiB requests',
  'rate',
  { pattern: 'request', size: 4 * KiB, connections: 1000, lowLockLimit: true },
  atLeast(0.5, { label: '10 connections', connections: 10 }),
);

const bypassRows = [
  request(64, atMost(2.5, c), net),
  request(4 * KiB, atMost(3, c), net),
  request(64 * KiB, atMost(0.9, net), c),
  request(MiB, atMost(0.8, net), c),
  stream(64 * KiB, atLeast(1.5, net), c),
  stream(MiB, atLeast(1.5, net), c),
  onread(64 * KiB, atLeast(2, net), c),
  onread(MiB, atLeast(2, net), c),
  row(
    'among-1000',
    '64 B request among 1,000 idle connections',
    'time',
    { ...small, idleConnections: 1000 },
    atMost(1.2, { label: 'alone', idleConnections: undefined }),
  ),
  ...fairness,
  preloadedHttp(100, 1.3),
  preloadedHttp(MiB, 1),
  messenger(64, 1, atMost(4, { ...c, depth: undefined })),
  ...largeValues,
  ...regionRows,
  regionBatch,
];

/** On RoCE a round trip is held to C, since rxe is slower than the guest's TCP even for C. */
const deviceRows = (type) => [
  request(64, c, net),
  ...[4 * KiB, 64 * KiB, MiB].map((size) =>
    type === 'async+iwarp' ? request(size, atMost(1, net), c) : request(size, atMost(2.5, c), net),
  ),
  ...[64 * KiB, MiB].map((size) => stream(size, atLeast(0.7, c), net)),
  ...[64 * KiB, MiB].map((size) => onread(size, atLeast(0.9, c))),
  preloadedHttp(100),
  preloadedHttp(MiB),
  busyConnections,
  ...connecting,
  ...fairness.slice(0, 2),
  ...largeValues,
  ...regionRows,
];

const tcpRows = [
  request(64, net),
  row('import', 'Import and first connection', 'start', idle, atMost(60, net)),
  unrouted,
  messenger(64, 1, zeromq),
  messenger(64, 128, zeromq),
  messenger(4 * KiB, 128, atLeast(2, zeromq)),
  messenger(64 * KiB, 4, atLeast(1, zeromq)),
  messenger(MiB, 4, atLeast(1, zeromq)),
  messengerInto(64 * KiB),
  messengerInto(MiB),
  ...largeValues,
];

/** Shared memory must not lose to TCP where it cannot poll in peace. */
const crowded = (id, title, { id: own, title: what, metric, work }, changes) =>
  row(
    `${id}-${own}`,
    `${what}, ${title}`,
    metric,
    { ...work, ...changes },
    (metric === 'time' ? atMost : atLeast)(1, net),
  );

const thousandIdle = { ...small, pattern: 'idle', connections: 1000, usesEachOnce: true };

const shmRows = [
  request(64, atMost(0.25, unix), net),
  ...[4 * KiB, 64 * KiB, MiB].map((size) => request(size, unix, net)),
  ...[64 * KiB, MiB].map((size) => stream(size, atLeast(1.3, unix), net)),
  ...[64 * KiB, MiB].map((size) => onread(size, atLeast(2, unix), net)),
  preloadedHttp(100, 1.3),
  ...[request(64), stream(64 * KiB)].flatMap((plain) => [
    crowded('one-core', 'both ends on one core', plain, { onOneCore: true }),
    crowded('loaded', 'beside a busy process for each core', plain, { isLoaded: true }),
  ]),
  row('busy-100', '100 busy connections, 64 B requests', 'rate', { ...small, connections: 100 }, unix),
  row('idle-1000', '1,000 idle connections', 'cpu', thousandIdle, atMost(1, unix)),
  row('memory-1000', '1,000 idle connections', 'memory', thousandIdle, atMost(64, { label: 'one', connections: 1 })),
  row('connect-later', 'Each later connection', 'time', { pattern: 'connect', size: 64 }, onTcp),
  ...fairness.slice(0, 2),
  messenger(64, 1, onTcp),
  ...mappedRegionRows,
];

const bothCards = [rxe.host, siw.host];
const pairRows = ['read', 'write'].map((pattern) =>
  row(
    `cards-${pattern}`,
    `256 KiB ${pattern}s of a region over two cards`,
    'speed',
    { implementation: 'region', pattern, size: 256 * KiB, depth: 8, cards: bothCards },
    atLeast(1.8, { label: 'one card', cards: bothCards.slice(0, 1) }),
  ),
);

/**
 * @param {{ type: string, device?: string, rate?: string }} link
 * @returns {Row[]}
 */
export function rowsFor({ type, device, rate }) {
  if (rate) return pairRows;
  if (!device) return type === 'async+shm' ? shmRows : tcpRows;
  return device === 'bypass0' ? bypassRows : deviceRows(type);
}
