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
    row('timer-echo', "A 1 ms timer's lateness among 64 B echoes", echo(64), 'lateness', against(ours, timerTarget)),
    row(
      'timer-stream',
      "A 1 ms timer's lateness in a 64 KiB stream",
      stream(64 * KiB),
      'lateness',
      against(ours, timerTarget),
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

function tcpRows() {
  const messenger = { ...posixMessenger, label: 'messenger' };
  const zeromq = { label: 'zeromq', peer: 'zeromq' };
  const grpc = { label: 'grpc-js', peer: 'grpc' };
  const echoRow = (id, work, metric, netTarget, zeromqTarget) =>
    row(id, `${sizeName(work.size)}, depth ${work.depth}`, work, metric, [
      ...against(messenger, [net, netTarget], [zeromq, zeromqTarget], [grpc]),
      ...against(posix, [net, metric === 'latency' ? { atMost: 1 / 0.97 } : { atLeast: 0.97 }]),
    ]);
  const tenfold = (id, usual, larger) => {
    const entrant = (work) => ({ ...messenger, label: `${sizeName(work.size)}, depth ${work.depth}`, work });
    // A peak of memory cannot be reset, so each needs new processes.
    const apart = (work) => ({ ...entrant(work), alone: `${id} ${work === usual}` });
    const speed = against(entrant(larger), [entrant(usual)]);
    const growth = against(apart(larger), [apart(usual), { atMost: 10 }]);
    return [
      row(`${id}-time`, 'Messenger, ten times the work: speed', usual, 'throughput', speed),
      row(`${id}-memory`, "Messenger, ten times the work: the client's growth", usual, 'memory', growth, {
        share: 0.25,
      }),
    ];
  };
  const start = (label, connects) => ({ label, startsNode: true, connects });
  return [
    echoRow('tcp-round-trip', echo(64), 'latency', { atMost: 1.5 }),
    echoRow('tcp-64', echo(64, 128), 'rate', {}, { atLeast: 5 }),
    echoRow('tcp-4k', echo(4 * KiB, 128), 'rate', {}, { atLeast: 2 }),
    echoRow('tcp-1m', echo(MiB, 4), 'throughput', {}, { atLeast: 1 }),
    ...tenfold('tenfold-size', echo(MiB, 4), echo(10 * MiB, 4)),
    ...tenfold('tenfold-depth', echo(4 * KiB, 128), echo(4 * KiB, 1280)),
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
