import { setTimeout as delay } from 'node:timers/promises';
import { formatAddress } from '@verbline/core';
import type { Command } from 'commander';
import { examples } from '../../shared/context.js';
import { openFlow } from '../../shared/echo/client.js';
import { type EchoOptions, echoAction } from '../../shared/echo/peer.js';
import { MAX_SIZE } from '../../shared/echo/protocol.js';
import { quantile, round } from '../../shared/format.js';
import { enforceLimits, hasLimits } from '../../shared/health.js';
import * as parse from '../../shared/parse.js';
import { usageError } from '../../shared/report.js';
import { watchRetransmissions } from '../../shared/retransmissions.js';

interface Options extends EchoOptions {
  count: number;
  interval: number;
  size: number;
}

export function define(command: Command): void {
  command
    .description(
      'Times round trips to `verbline ping --listen`, `verbline perf --listen` or any echo server. With no server ' +
        'named, it starts its own as a second process on --host.',
    )
    .option('--count <number>', 'how many messages to send', parse.integer(1, 1_000_000), 5)
    .option('-i, --interval <seconds>', 'the pause between messages', parse.seconds(0), 0.2)
    .option('-s, --size <bytes>', 'the size of each message', parse.size(1, MAX_SIZE), 64)
    .option('--timeout <seconds>', 'how long to wait for an answer', parse.seconds(0.001), 10);
  examples(command, [
    ['Answer over RoCE', 'verbline ping --ms-type async+rdma --listen --host 192.0.2.1'],
    ['Reach it from another host', 'verbline ping --ms-type async+rdma 192.0.2.1'],
    ["Try an OSD's cluster network", 'verbline ping --name osd.3 --network cluster 198.51.100.2'],
  ]);
  command.hook('preAction', () => {
    const { conf = '' } = command.opts();
    if (/^\d+$/.test(conf))
      throw usageError('-c names a configuration file, and not a count', `Write --count ${conf}.`);
  });
  echoAction<Options>(command, async (context, options, peer) => {
    const { size, count } = options;
    const report = (line: string): unknown => context.json || process.stdout.write(`${line}\n`);
    const start = performance.now();
    // A check whose output is cut short has not passed.
    if (hasLimits(options)) process.exitCode = 1;
    const flow = await openFlow(peer, { mode: 'echo', size, first: 0 });
    const connectMs = round(performance.now() - start, 3);
    const { type } = flow;
    report(`connected to ${formatAddress(peer.address)} over ${type} in ${connectMs} ms`);

    const resent = watchRetransmissions(peer.transport, type);
    const interrupt = new AbortController();
    process.once('SIGINT', () => interrupt.abort());
    const timesMs: number[] = [];
    while (timesMs.length < count && !interrupt.signal.aborted) {
      await flow.run(1, (milliseconds) => {
        timesMs.push(round(milliseconds, 3));
        return false;
      });
      report(`${size} bytes: seq=${timesMs.length} time=${timesMs.at(-1)} ms`);
      if (timesMs.length < count) await delay(options.interval * 1000, undefined, interrupt).catch(() => {});
    }
    const [minMs, maxMs] = [quantile(timesMs, 0), quantile(timesMs, 1)];
    const avgMs = round(timesMs.reduce((sum, time) => sum + time) / timesMs.length, 3);
    const [retransmissions, resentLine] = resent();
    context.print(
      { type, ...peer.address, size, count: timesMs.length, connectMs, minMs, avgMs, maxMs, retransmissions, timesMs },
      `${timesMs.length} answered, min/avg/max = ${minMs}/${avgMs}/${maxMs} ms\n${resentLine}`,
    );
    const megabytesPerSecond = size / avgMs / 1000;
    enforceLimits({ latencyMs: quantile(timesMs, 0.5), megabytesPerSecond, retransmissions }, options);
    process.exitCode = 0;
  });
}
