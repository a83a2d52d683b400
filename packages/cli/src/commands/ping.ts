import { setTimeout as delay } from 'node:timers/promises';
import { formatAddress } from '@verbline/core';
import type { Command } from 'commander';
import { Flow } from '../bench/client.js';
import { round } from '../bench/measure.js';
import { withPeer } from '../bench/peer.js';
import { DEFAULT_PORT, MAX_SIZE } from '../bench/protocol.js';
import { runServer } from '../bench/server.js';
import { action, examples } from '../context.js';
import { dialAddress, type EndpointOptions, endpointOptions } from '../endpoint.js';
import * as parse from '../parse.js';
import { usageError } from '../report.js';

interface Options extends EndpointOptions {
  count: number;
  interval: number;
  size: number;
  timeout: number;
}

export function define(command: Command): void {
  command
    .description(
      'Times round trips to `verbline ping --listen`, `verbline perf --listen` or any echo server. With no server ' +
        'named, it starts its own as a second process on --host.',
    )
    .argument('[host[:port]]', `the server (default port: ${DEFAULT_PORT})`, parse.addressOr(DEFAULT_PORT))
    .option('--count <number>', 'how many messages to send', parse.integer(1, 1_000_000), 5)
    .option('-i, --interval <seconds>', 'the pause between messages', parse.seconds(0), 0.2)
    .option('-s, --size <bytes>', 'the size of each message', parse.size(1, MAX_SIZE), 64)
    .option('--timeout <seconds>', 'how long to wait for an answer', parse.seconds(0.001), 10);
  endpointOptions(command, {
    listen: 'be the server',
    defaultPort: DEFAULT_PORT,
    connect: 'the server, as an option',
    port: `the port to listen on (default: ${DEFAULT_PORT} with --listen, else the first free one from ms_bind_port_min)`,
  });
  examples(command, [
    ['Answer over RoCE', 'verbline ping --ms-type async+rdma --listen --host 192.0.2.1'],
    ['Reach it from another host', 'verbline ping --ms-type async+rdma 192.0.2.1'],
    [
      "Try an OSD's cluster network",
      'verbline ping -c /etc/ceph/ceph.conf --name osd.3 --network cluster 198.51.100.2',
    ],
  ]);
  action<Options>(command, async (context, options) => {
    if (/^\d+$/.test(context.file ?? '')) {
      throw usageError('-c names a configuration file, and not a count', `Write --count ${context.file}.`);
    }
    const target = dialAddress(command, options);
    if (options.listen) return runServer(context, options);
    await withPeer(context, target, options, async (peer, address) => {
      const { size, count } = options;
      const say = (line: string): unknown => context.json || process.stdout.write(`${line}\n`);
      const start = performance.now();
      const flow = await Flow.open(peer, { mode: 'echo', size, first: 0 });
      const connectMs = round(performance.now() - start, 3);
      const { type } = flow.connection;
      say(`connected to ${formatAddress(address)} over ${type} in ${connectMs} ms`);

      const interrupt = new AbortController();
      process.once('SIGINT', () => interrupt.abort());
      const timesMs: number[] = [];
      while (timesMs.length < count && !interrupt.signal.aborted) {
        await flow.run(1, (milliseconds) => {
          timesMs.push(round(milliseconds, 3));
          return false;
        });
        say(`${size} bytes: seq=${timesMs.length} time=${timesMs.at(-1)} ms`);
        if (timesMs.length < count) await delay(options.interval * 1000, undefined, interrupt).catch(() => {});
      }
      const { minMs, avgMs, maxMs } = summarize(timesMs);
      context.print(
        { type, ...address, size, count: timesMs.length, connectMs, minMs, avgMs, maxMs, timesMs },
        `${timesMs.length} answered, min/avg/max = ${minMs}/${avgMs}/${maxMs} ms`,
      );
    });
  });
}

function summarize(times: number[]): { minMs: number; avgMs: number; maxMs: number } {
  return {
    minMs: times.reduce((least, time) => Math.min(least, time)),
    avgMs: round(times.reduce((sum, time) => sum + time) / times.length, 3),
    maxMs: times.reduce((most, time) => Math.max(most, time)),
  };
}
