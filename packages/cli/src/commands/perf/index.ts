import { formatAddress } from '@verbline/core/util/address';
import { formatBytes } from '@verbline/core/util/text';
import { type Command, Option } from 'commander';
import { examples } from '../../shared/context.js';
import { openCpuMeter } from '../../shared/echo/client.js';
import { type EchoOptions, echoAction } from '../../shared/echo/peer.js';
import { MAX_SIZE } from '../../shared/echo/protocol.js';
import { figure, formatTable } from '../../shared/format.js';
import { enforceLimits } from '../../shared/health.js';
import * as parse from '../../shared/parse.js';
import { watchRetransmissions } from '../../shared/retransmissions.js';
import { measure, type Result, type Workload } from './measure.js';

interface Options extends EchoOptions, Omit<Workload, 'size' | 'depth'> {
  size: number[];
  depth?: number;
}

const SMALL = 4096;

export function define(command: Command): void {
  const sizes = (text: string): number[] => text.split(',').map(parse.size(1, MAX_SIZE));
  const size = new Option('-s, --size <bytes,...>', 'message sizes, each measured in turn').argParser(sizes);
  const mode = new Option('--mode <mode>', 'each message comes back, one byte does, or a region is read or written');
  command
    .description(
      'Measures latency and throughput, and checks every byte. With no server named, it starts its ' +
        'own server as a second process on --host.',
    )
    .addOption(size.default([64, 64 << 10, 1 << 20], '64,64K,1M'))
    .option('--depth <count>', 'messages in flight (default: 1 up to 4K, else 8)', parse.integer(1, 4096))
    .option('--connections <count>', 'connections used at once', parse.integer(1, 10_000), 1)
    .option('-t, --duration <seconds>', 'how long to measure each size', parse.seconds(0.01), 1)
    .addOption(mode.choices(['echo', 'stream', 'read', 'write']).default('echo'))
    .option('--timeout <seconds>', 'how long the server may be silent', parse.seconds(0.001), 30);
  examples(command, [
    ['TCP on loopback', 'verbline perf'],
    ["RoCE between two processes, on this host's address", 'verbline perf --ms-type async+rdma --host 192.0.2.1'],
    ['A server', 'verbline perf --ms-type async+iwarp --listen --host 198.51.100.1'],
    ['Bulk transfer to it', 'verbline perf --ms-type async+iwarp 198.51.100.1 --mode stream --size 1M --duration 10'],
  ]);
  echoAction<Options>(command, async (context, options, peer) => {
    const { mode, connections, duration } = options;
    const { serverCpu, type: carrier } = await openCpuMeter(peer);
    const resent = watchRetransmissions(peer.transport, carrier);
    const results: Result[] = [];
    for (const size of options.size) {
      const depth = options.depth ?? (size <= SMALL ? 1 : 8);
      results.push(await measure(peer, { mode, size, depth, connections, duration }, serverCpu));
    }
    const type = [...new Set(results.map((result) => result.type))].join(',');
    const checked = mode === 'write' ? 'the region checked afterwards' : 'every byte checked';
    const title = `${type} to ${formatAddress(peer.address)}, ${mode}, ${checked}`;
    const [retransmissions, resentLine] = resent();
    const lines = [title, formatResults(results), resentLine];
    context.print({ type, ...peer.address, retransmissions, results }, lines.join('\n'));
    // Small messages show the latency and large ones the rate, so each limit is held against the best size.
    const latencyMs = Math.min(...results.map(({ p50Us }) => p50Us / 1000));
    const megabytesPerSecond = Math.max(...results.map((result) => result.megabytesPerSecond));
    enforceLimits({ latencyMs, megabytesPerSecond, retransmissions }, options);
  });
}

function formatResults(results: Result[]): string {
  const head = ['size', 'depth', 'connections', 'p50 us', 'p99 us', 'messages/s', 'MB/s', 'client CPU', 'server CPU'];
  const rows = results.map((result) => [
    formatBytes(result.size),
    result.depth,
    result.connections,
    ...[result.p50Us, result.p99Us, result.messagesPerSecond, result.megabytesPerSecond].map(figure),
    ...[result.clientCpuPercent, result.serverCpuPercent].map((cpu) => (cpu === null ? '-' : `${cpu.toFixed(0)}%`)),
  ]);
  return formatTable([head, ...rows], 0);
}
