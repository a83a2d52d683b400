import { totalmem } from 'node:os';
import { formatBytes } from '@verbline/core/util/text';
import { type Command, Option } from 'commander';
import { action, examples } from '../../shared/context.js';
import * as parse from '../../shared/parse.js';
import { usageError } from '../../shared/report.js';
import { type Load, MAX_BLOCK_SIZE } from './blocks.js';
import { LoadRun } from './run.js';
import { printOutcome } from './text.js';

const PATTERNS = ['read', 'write', 'rw', 'randread', 'randwrite', 'randrw'];
const MAX_BLOCKS = 2 ** 28;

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
    .option('--size <bytes>', "each client's share (default: 4 MiB, or twice what is in flight)", parse.size(1))
    .addOption(new Option('--rw <pattern>', 'the pattern, as in fio').choices(PATTERNS).default('randrw'))
    .option('--rwmixread <percent>', 'the share of reads in rw and randrw', parse.integer(0, 100), 75)
    .option('--runtime <seconds>', 'how long to run', parse.seconds(0.01), 10)
    .option('--interval <seconds>', 'the time between lines of progress', parse.seconds(0.05), 1)
    .option('--cut-every <seconds>', 'break a connection at random so often, such as 100ms', parse.seconds(0.001))
    .option('--heartbeat-peers <number>', 'how many others each daemon watches', parse.integer(1, 99), 10)
    .option('--host <address>', 'the address on the public network (default: from public_network, else loopback)')
    .option('--cluster-host <address>', 'the same for the cluster network (default: --host, else from cluster_network)')
    .option('--metrics <host:port>', "serve the clients' Prometheus metrics there, over TCP", parse.address);
  examples(command, [
    ['Try the networks of a configuration', 'verbline load -c /etc/ceph/ceph.conf --runtime 60'],
    ['See that broken connections lose nothing', 'verbline load --cut-every 100ms'],
  ]);
  action<Load>(command, async (context, options) => {
    const run = new LoadRun(context, { ...options, blocks: countBlocks(options) });
    process.exitCode = 1;
    process.once('SIGINT', () => run.stop());
    if (printOutcome(context, await run.run())) process.exitCode = 0;
  });
}

function countBlocks(options: Load & { size?: number }): number {
  const { clients, iodepth: depth, bs: blockSize } = options;
  const size = options.size ?? Math.max(Math.min(4 * 1024 * 1024, 4096 * blockSize), 2 * depth * blockSize);
  const blocks = Math.floor(size / blockSize);
  if (blocks < depth) {
    const hint = `Make it ${formatBytes(depth * blockSize)} or more.`;
    throw usageError(`--size holds ${blocks} blocks, fewer than --iodepth`, hint);
  }
  const needed = 2 * clients * size;
  if (needed > totalmem() || clients * blocks > MAX_BLOCKS) {
    const message = `Two copies of ${clients * blocks} blocks, ${formatBytes(needed)}, are too much for this host`;
    throw usageError(message, 'Lower --size, --clients, --iodepth or --bs.');
  }
  return blocks;
}
