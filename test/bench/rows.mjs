// What is measured, beside what, and the targets.

/**
 * @typedef {object} Work
 * @property {'echo' | 'stream'} pattern
 * @property {number} size
 * @property {number} [depth] Echoes in flight on each connection.
 * @property {number} [connections]
 *
 * @typedef {object} Entrant
 * @property {string} label
 * @property {string} [peer] A module of peers/, with the ms_type `type` if it is ours.
 * @property {string} [type]
 * @property {string} [program] An entry of programs.mjs.
 * @property {Partial<Work>} [work] Where it departs from the row's.
 * @property {boolean} [limited] Run under 8 MiB of locked memory.
 * @property {Record<string, unknown>} [settings] Where it departs from the defaults.
 * @property {string} [alone] Gives it processes of its own.
 * @property {string} [together] Entrants with the same one share their processes.
 *
 * @typedef {object} Comparison
 * @property {Entrant} ours
 * @property {Entrant} beside
 * @property {boolean} [difference] Compare by subtracting, not by dividing.
 * @property {number} [atMost]
 * @property {number} [atLeast]
 *
 * @typedef {object} Row
 * @property {string} id
 * @property {string} title
 * @property {'uml' | 'qemu' | 'host' | 'machines'} place
 * @property {string} host
 * @property {string} [device]
 * @property {Work} work
 * @property {keyof typeof import('./metrics.mjs').metrics} metric
 * @property {Comparison[]} comparisons
 * @property {number} [share] Of the planned time for a measurement.
 * @property {number} [roundsFactor] Times the planned rounds.
 * @property {number} [warmSeconds] The longest warm-up, for a row that is the first to run its code.
 * @property {boolean} [charted] It is a point of the chart, and in no table.
 */

const KiB = 1024;
const MiB = 1024 * KiB;
const echo = (size, depth = 1) => ({ pattern: 'echo', size, depth });
const stream = (size) => ({ pattern: 'stream', size });
export const sizeName = (size) =>
  (size >= MiB && `${size / MiB} MiB`) || (size >= KiB && `${size / KiB} KiB`) || `${size} B`;

const floor = { label: 'C floor', program: 'floor' };
const rstream = { label: 'rstream', program: 'rstream' };
const net = { label: 'node:net', peer: 'net' };
const posix = { label: 'async+posix', peer: 'transport', type: 'async+posix' };
const posixMessenger = { label: 'messenger on TCP', peer: 'messenger', type: 'async+posix' };
const transportOn = (type) => ({ label: 'verbline', peer: 'transport', type });
const limited = (entrant) => ({ ...entrant, label: `${entrant.label} under 8 MiB`, limited: true });

/** @param {[Entrant, Partial<Comparison>?][]} others */
const against = (ours, ...others) => others.map(([beside, target]) => ({ ours, beside, ...target }));
const row = (id, title, work, metric, comparisons, more) => ({ id, title, work, metric, comparisons, ...more });

function targetRows(type, quick) {
  const ours = transportOn(type);
  const many = quick ? 50 : 1000;
  const busy = (connections) => ({
    ...ours,
    label: `${connections.toLocaleString('en')} connections`,
    work: { connections },
    // Otherwise the few would pay for the queues and the garbage of the many.
    alone: `${connections} connections`,
  });
  const messenger = { label: 'messenger', peer: 'messenger', type };
  const firstToRun = { warmSeconds: 8 };
  // A percentile varies far more than a mean.
  const moreRounds = { roundsFactor: 2, warmSeconds: 6 };
  const timerTarget = [posix, { difference: true, atMost: 2 }];
  return [
    row(
      'round-trip',
      '64 B round trip',
      echo(64),
      'latency',
      against(ours, [floor, { atMost: 2 }], [net, { atMost: 0.6 }], [rstream]),
      firstToRun,
    ),
    row(
      'stream-1m',
      'Stream of 1 MiB writes',
      stream(MiB),
      'throughput',
      against(ours, [floor, { atLeast: 0.9 }], [rstream, { atLeast: 1 }], [net]),
      firstToRun,
    ),
    row(
      'stream-64k',
      'Stream of 64 KiB writes',
      stream(64 * KiB),
      'throughput',
      against(ours, [floor, { atLeast: 0.7 }], [rstream, { atLeast: 1 }], [net]),
      firstToRun,
    ),
    row('pipelined', '64 B writes, pipelined', stream(64), 'rate', against(ours, [floor, { atLeast: 10 }])),
    row(
      'requests',
      '4 KiB requests at depth 128',
      echo(4 * KiB, 128),
      'rate',
      against(messenger, [posixMessenger, type === 'async+iwarp' ? { atLeast: 1 } : {}]),
      { warmSeconds: 4 },
    ),
    row(
      'connections',
      'Busy connections, 4 KiB echoes',
      echo(4 * KiB),
      'throughput',
      against(busy(many), [busy(10), { atLeast: 0.7 }]),
      { warmSeconds: 6 },
    ),
    row(
      'timer-echo',
      "A 1 ms timer's lateness among 64 B echoes",
      echo(64),
      'lateness',
      against(ours, timerTarget),
      moreRounds,
    ),
    row(
      'timer-stream',
      "A 1 ms timer's lateness in a 64 KiB stream",
      stream(64 * KiB),
      'lateness',
      against(ours, timerTarget),
      moreRounds,
    ),
    row('idle', 'An idle connection', echo(64), 'idleCpu', against(ours, [posix, { difference: true }]), {
      share: 0.1,
    }),
  ];
}

/** Adds the row's first comparison again, under the limit on locked memory that most systems set. */
function withLimit(target) {
  const { ours, beside, difference } = target.comparisons[0];
  const again = { ours: limited(ours), beside: beside.type === ours.type ? limited(beside) : beside, difference };
  return target.id === 'idle' ? target : { ...target, comparisons: [...target.comparisons, again] };
}

/** Each default beside another value of its setting. */
function thresholdRows(type, quick) {
  const ours = { ...transportOn(type), label: 'default' };
  const trial = (id, title, work, metric, key, ...values) => {
    const others = values.map((value) => [
      { ...ours, label: `${key} = ${value}`, settings: { [`ms_async_rdma_${key}`]: value } },
    ]);
    return row(`threshold-${id}`, title, work, metric, against(ours, ...others), { warmSeconds: 6 });
  };
  return [
    trial('inline', '64 B round trip', echo(64), 'latency', 'max_inline', 0),
    trial('polling', '64 B round trip', echo(64), 'latency', 'polling_us', 0, 20),
    trial('coalescing', '64 B writes, pipelined', stream(64), 'rate', 'buffer_size', '4K'),
    trial('copy', 'Stream of 256 KiB writes', stream(256 * KiB), 'throughput', 'zero_copy_threshold', '256K'),
    trial('read', 'Stream of 1 MiB writes', stream(MiB), 'throughput', 'zero_copy_threshold', 0),
  ].slice(quick ? -1 : 0);
}

function chartRows(type, quick) {
  const comparisons = against(transportOn(type), [floor], [net]);
  const more = { charted: true, share: 0.25 };
  return (quick ? [64, MiB] : [64, 4 * KiB, 64 * KiB, MiB]).flatMap((size) => [
    row('chart-latency', `${sizeName(size)} round trip`, echo(size), 'latency', comparisons, more),
    row('chart-throughput', `Stream of ${sizeName(size)} writes`, stream(size), 'throughput', comparisons, more),
  ]);
}

function perftestRows(type) {
  const beside = (label) => against(transportOn(type), [{ label, program: 'perftest' }]);
  return [
    row('perftest-latency', '64 B round trip', echo(64), 'latency', beside('ib_send_lat')),
    row('perftest-stream', 'Stream of 64 KiB writes', stream(64 * KiB), 'throughput', beside('ib_send_bw')),
  ];
}

function describe({ pattern, size, depth, connections }) {
  if (pattern === 'stream') return `${sizeName(size)} writes`;
  return `${sizeName(size)}, depth ${depth}${connections ? `, ${connections} sessions` : ''}`;
}

/** Time grows no faster than the work if the speed holds, and memory if it grows tenfold at most. */
function tenfoldRows(subject, ours, id, usual, larger) {
  const entrant = (work) => ({ ...ours, label: describe(work), work });
  // A peak of memory cannot be reset, so each needs new processes.
  const apart = (work) => ({ ...entrant(work), alone: `${id} ${describe(work)}` });
  const speed = against(entrant(larger), [entrant(usual), { atLeast: 1 }]);
  const growth = against(apart(larger), [apart(usual), { atMost: 10 }]);
  const title = `${subject}, ten times the work`;
  return [
    row(`${id}-time`, `${title}: speed`, usual, 'throughput', speed),
    row(`${id}-memory`, `${title}: the client's growth`, usual, 'memory', growth, { share: 0.25 }),
  ];
}

/**
 * A difference of 3% is far less than one process differs from the next, as malloc keeps memory or gives it back, and
 * than one second differs from the next. So the two share their processes, and take many short turns side by side.
 */
function posixRows() {
  const [bare, ours] = [net, posix].map((entrant) => ({ ...entrant, together: 'sockets' }));
  const posixRow = (id, work, metric) => {
    const target = metric === 'latency' ? { atMost: 1 / 0.97 } : { atLeast: 0.97 };
    const turns = { share: 0.25, roundsFactor: 6, warmSeconds: 2 };
    return row(`posix-${id}`, `Bare sockets, ${describe(work)}`, work, metric, against(ours, [bare, target]), turns);
  };
  return [
    posixRow('round-trip', echo(64), 'latency'),
    posixRow('64', echo(64, 128), 'rate'),
    posixRow('4k', echo(4 * KiB, 128), 'rate'),
    posixRow('1m', echo(MiB, 4), 'throughput'),
  ];
}

function tcpRows() {
  const messenger = { ...posixMessenger, label: 'messenger' };
  const zeromq = { label: 'zeromq', peer: 'zeromq' };
  const grpc = { label: 'grpc-js', peer: 'grpc' };
  const echoRow = (id, work, metric, netTarget, zeromqTarget) =>
    row(id, describe(work), work, metric, against(messenger, [net, netTarget], [zeromq, zeromqTarget], [grpc]));
  const tenfold = (...args) => tenfoldRows('Messenger', messenger, ...args);
  const sessions = (connections) => ({ ...echo(4 * KiB, 8), connections });
  const start = (label, connects) => ({ label, startsNode: true, connects });
  return [
    echoRow('tcp-round-trip', echo(64), 'latency', { atMost: 1.5 }),
    echoRow('tcp-64', echo(64, 128), 'rate', {}, { atLeast: 5 }),
    echoRow('tcp-4k', echo(4 * KiB, 128), 'rate', {}, { atLeast: 2 }),
    echoRow('tcp-1m', echo(MiB, 4), 'throughput', {}, { atLeast: 1 }),
    ...posixRows(),
    ...tenfold('tenfold-size', echo(MiB, 4), echo(10 * MiB, 4)),
    ...tenfold('tenfold-depth', echo(4 * KiB, 128), echo(4 * KiB, 1280)),
    ...tenfold('tenfold-sessions', sessions(20), sessions(200)),
    row(
      'import',
      'Start, import and a first connection',
      echo(0),
      'duration',
      against(start('verbline', true), [start('Node alone', false), { difference: true, atMost: 60 }]),
    ),
  ];
}

function ownCostRows() {
  const comparisons = against({ label: 'verbline', peer: 'null-device' }, [
    { label: 'bare Duplex', peer: 'bare-duplex' },
    { difference: true },
  ]);
  return [
    row('own-round-trip', '64 B round trip', echo(64), 'cpu', comparisons, { share: 0.5 }),
    row('own-pipelined', '64 B write, pipelined', stream(64), 'cpu', comparisons, { share: 0.5 }),
    row('own-64k', '64 KiB write in a stream', stream(64 * KiB), 'cpu', comparisons, { share: 0.5 }),
  ];
}

const rowsByPlace = {
  uml: (type, quick) => [
    ...targetRows(type, quick).map(withLimit),
    ...tenfoldRows('Stream', transportOn(type), 'tenfold-write', stream(MiB), stream(10 * MiB)),
    ...chartRows(type, quick),
    ...thresholdRows(type, quick),
  ],
  host: () => [...tcpRows(), ...ownCostRows()],
  qemu: perftestRows,
  machines: (type, quick) => [...targetRows(type, quick), ...perftestRows(type)],
};

/**
 * @param {Row['place']} place
 * @param {{ host: string, type?: string, device?: string }} link
 * @param {{ only?: string[], quick?: boolean }} plan
 * @returns {Row[]}
 */
export function rowsFor(place, { host, type, device }, { only, quick }) {
  return rowsByPlace[place](type, quick)
    .filter(({ id }) => !only || only.some((name) => id.startsWith(name) || name === place))
    .map((chosen) => ({ ...chosen, place, host, device }));
}
