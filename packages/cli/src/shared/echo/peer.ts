import type { HostPort } from '@verbline/core/util/address';
import type { Command } from 'commander';
import { Child } from '../child.js';
import { action, type Context } from '../context.js';
import { dialAddress, type EndpointOptions, endpointOptions, listenAddress } from '../endpoint.js';
import { hasLimits, type Limits, limitOptions } from '../health.js';
import { addressOr } from '../parse.js';
import { usageError } from '../report.js';
import { listenerService, serve } from '../serve.js';
import type { Peer } from './client.js';
import { DEFAULT_PORT } from './protocol.js';
import { listenForEchoes } from './server.js';
import type { Requests } from './server-main.js';

export interface EchoOptions extends EndpointOptions, Limits {
  timeout: number;
}

/** Sets the action of ping or perf: to serve, or to run `work` against a server, which is started if none is named. */
export function echoAction<Options extends EchoOptions>(
  command: Command,
  work: (context: Context, options: Options, peer: Peer & { address: HostPort }) => Promise<void>,
): void {
  command.argument('[host[:port]]', `the server (default port: ${DEFAULT_PORT})`, addressOr(DEFAULT_PORT));
  endpointOptions(command, { listen: 'be the server', defaultPort: DEFAULT_PORT });
  limitOptions(command);
  action<Options>(command, async (context, options) => {
    const target = dialAddress(command, options);
    if (options.listen) return runServer(context, options);
    const transport = await context.transport();
    await using child = target
      ? undefined
      : new Child<Requests>(new URL('server-main.js', import.meta.url), 'ERR_VERBLINE_NOT_PERF');
    await using _transport = transport;
    const own = await child?.call('listen', { options: context.options, address: listenAddress(options, 0) });
    const [{ host, port }] = (own ?? [target]) as [HostPort];
    const address = { host, port };
    await work(context, options, { transport, target: own ?? address, address, timeout: options.timeout });
  });
}

function runServer(context: Context, options: EchoOptions): Promise<unknown> {
  if (hasLimits(options))
    throw usageError('A server measures nothing, so it has no limits to check', 'Give them to the client.');
  const address = listenAddress(options, DEFAULT_PORT);
  return serve(context, options, async () => {
    const transport = await context.transport();
    const listener = await listenForEchoes(transport, address, true, (peer, error) => context.warnOfPeer(peer, error));
    return listenerService([listener], [transport]);
  });
}
