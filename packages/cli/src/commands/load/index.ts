import { totalmem } from 'node:os';
import { escapeText, formatBytes } from '@verbline/core/internal';
import { type Command, Option } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import * as parse from '../../shared/parse.js';
import { usageError } from '../../shared/report.js';
import { MAX_BLOCK_SIZE } from './blocks.js';
import { type Display, type Load, LoadRun, type Outcome } from './run.js';

const PATTERNS = ['read', 'write', 'rw', 'randread', 'randwrite', 'randrw'];
const MAX_BLOCKS = 2 ** 28;

interface Options extends Omit<Load, 'depth' | 'blockSize' | 'blocks' | 'isRandom' | 'readShare' | 'hosts'> {
  iodepth: number;
  bs: number;
  size?: number;
  rw: string;
  rwmixread: number;
  host?: string;
  clusterHost?: string;
}

export function define(command: Command): void {
  command
    .description(
      'Starts a replicated in-memory block store on this host, with clients on the public network and replication on ' +
        'the cluster network, drives it, and checks every block that is read. It exits with status 1 if an operation ' +
        'was lost, doubled, wrong or failed, or if a daemon was reported silent.',
    )
    .option('--daemons <number>', 'how many daemons hold blocks', parse.integer(2, 100), 4)
    .option('--processes <number>', 'how many processes share the daemons', parse.integer(1, 100), 2)
    .option('--clients <number>', 'how many clients, as numjobs in fio', parse.integer(1, 256), 2)
    .option('--iodepth <number>', 'operations in flight for each client', parse.integer(1, 4096), 32)
    .option('--bs <bytes>', 'the size of a block', parse.size(1, MAX_BLOCK_SIZE), 4096)
    .option(
      '--size <bytes>',
      "each client's share of the store (default: 4 MiB, or twice what is in flight)",
      parse.size(1),
    )
    .addOption(new Option('--rw <pattern>', 'the pattern, as in fio').choices(PATTERNS).default('randrw'))
    .option('--rwmixread <percent>', 'the share of reads in rw and randrw', parse.integer(0, 100), 75)
    .option('--runtime <seconds>', 'how long to run', parse.seconds(0.01), 10)
    .option('--interval <seconds>', 'the time between lines of progress', parse.seconds(0.05), 1)
    .option('--cut-every <seconds>', 'break a connection at random so often, such as 100ms', parse.seconds(0.001))
    .option('--heartbeat-peers <number>', 'how many others each daemon watches', parse.integer(1, 99), 10)
    .option('--host <address>', 'the address on the public network (default: from public_network, else loopback)')
    .option(
      '--cluster-host <address>',
      'the address on the cluster network (default: --host, else from cluster_network)',
    )
    .option('--metrics <host:port>', "serve the clients' Prometheus metrics there, over TCP", parse.address);
  examples(command, [
    ['Try the networks of a configuration', 'verbline load -c /etc/ceph/ceph.conf --runtime 60'],
    [
      'A large cluster over RoCE',
      'verbline load --ms-type async+rdma --host 192.0.2.1 --daemons 24 --processes 3 --clients 6 --iodepth 128',
    ],
    ['See that broken connections lose nothing', 'verbline load --cut-every 100ms'],
  ]);
  action<Options>(command, async (context, options) => {
    const load = toLoad(options);
    const run = new LoadRun(context, load, displayFor(context, load));
    process.exitCode = 1;
    process.once('SIGINT', () => run.stop());
    conclude(context, await run.run());
  });
}

function toLoad(options: Options): Load {
  const { daemons, clients, iodepth: depth, bs: blockSize, rw, host, clusterHost = host } = options;
  const size = options.size ?? Math.max(Math.min(4 * 1024 * 1024, 4096 * blockSize), 2 * depth * blockSize);
  const blocks = Math.floor(size / blockSize);
  if (blocks < depth) {
    throw usageError(
      `--size holds ${blocks} blocks, fewer than --iodepth`,
      `Make it ${formatBytes(depth * blockSize)} or more.`,
    );
  }
  const needed = 2 * clients * size;
  if (needed > totalmem() || clients * blocks > MAX_BLOCKS) {
    const message = `Two copies of ${clients * blocks} blocks, ${formatBytes(needed)}, are too much for this host`;
    throw usageError(message, 'Lower --size, --clients, --iodepth or --bs.');
  }
  const mixed = options.rwmixread / 100;
  return {
    ...options,
    processes: Math.min(options.processes, daemons),
    depth,
    blockSize,
    blocks,
    isRandom: rw.startsWith('rand'),
    readShare: rw.endsWith('rw') ? mixed : Number(rw.endsWith('read')),
    hosts: { public: host, cluster: clusterHost },
  };
}

function displayFor(context: Context, { daemons, clients, depth, blockSize }: Load): Display {
  const row = (cells: (string | number)[]): string => cells.map((cell) => String(cell).padStart(11)).join('');
  return {
    started(layout) {
      const { publicType, clusterType, processes, metrics } = layout;
      const lines = [
        `${daemons} daemons in ${processes.length} processes, ${clients} clients at depth ${depth}, blocks of ${formatBytes(blockSize)}`,
        `public network: ${publicType}, cluster network: ${clusterType}`,
        ...(metrics ? [`metrics at ${metrics}`] : []),
        row(['seconds', 'IOPS', 'MB/s', 'p50 ms', 'p99 ms', 'reconnects', 'heartbeats', 'missed']),
      ];
      context.print({ event: 'started', ...layout }, lines.join('\n'));
    },
    progress(now) {
      const speed = [now.elapsed.toFixed(1), now.iops, now.megabytesPerSecond, now.latencyMs.p50, now.latencyMs.p99];
      const health = [now.reconnects, `${now.heartbeatPathsUp}/${now.heartbeatPaths} up`, now.heartbeatsMissed];
      context.print({ event: 'progress', ...now }, row([...speed, ...health]));
    },
    heartbeat: (event) => context.print(event, `${event.observer}: ${escapeText(event.message, 2000)}`),
  };
}

function conclude(context: Context, outcome: Outcome): void {
  const { reads, writes, lost, doubled, wrong, failed, peersReported, latencyMs } = outcome;
  const isAccounted = outcome.served === reads + writes && outcome.replicated === writes;
  const ok = isAccounted && lost + doubled + wrong + failed + peersReported === 0;
  const lines = [
    '',
    `${reads} reads and ${writes} writes in ${outcome.seconds} s: ${outcome.iops} IOPS, ${outcome.megabytesPerSecond} MB/s`,
    `latency: p50 ${latencyMs.p50} ms, p99 ${latencyMs.p99} ms, max ${latencyMs.max} ms`,
    `daemons: ${outcome.served} served, ${outcome.replicated} replicated`,
    `sessions: ${outcome.cuts} cuts, ${outcome.reconnects} reconnects and ${outcome.failovers} failovers, counted at both ends`,
    `heartbeats: ${outcome.heartbeatsAnswered} answered, ${outcome.heartbeatsMissed} missed, ${peersReported} daemons reported`,
    `${ok ? 'OK' : 'FAILED'}: ${lost} lost, ${doubled} doubled, ${wrong} wrong, ${failed} failed`,
  ];
  context.print({ event: 'result', ok, ...outcome }, lines.join('\n'));
  if (ok) process.exitCode = 0;
}
