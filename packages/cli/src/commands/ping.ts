import { once } from 'node:events';
import { formatAddress } from '@verbline/core';
import type { Command } from 'commander';
import { action, examples } from '../context.js';
import * as parse from '../parse.js';

export function define(command: Command): void {
  command.description('Times a connection to a server.').argument('<host:port>', 'the server', parse.address);
  examples(command, [['Dial over RoCE', 'verbline ping --ms-type async+rdma 192.0.2.1:7470']]);
  action(command, async (context, _options, target) => {
    await using transport = await context.transport();
    const start = performance.now();
    const connection = await transport.connect(parse.address(target));
    const ms = performance.now() - start;
    context.print({ type: connection.type, ms }, `${formatAddress(parse.address(target))}: ${ms.toFixed(3)} ms`);
    await once(connection.end(), 'finish');
  });
}
