import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { type TransportAddress, VerblineError } from '@verbline/core';
import type { Command } from 'commander';
import { action, type Context } from '../context.js';
import { type Address, dialAddress, type EndpointOptions, endpointOptions } from '../endpoint.js';
import { hasLimits, type Limits, limitOptions } from '../health.js';
import { addressOr } from '../parse.js';
import { fromWarning, usageError } from '../report.js';
import type { Peer } from './client.js';
import { DEFAULT_PORT } from './protocol.js';
import { runServer } from './server.js';

const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 10_000;

export interface EchoOptions extends EndpointOptions, Limits {
  timeout: number;
}

/** Sets the action of ping or perf: to serve, or to run `work` against a server, which is started if none is named. */
export function echoAction<Options extends EchoOptions>(
  command: Command,
  work: (context: Context, options: Options, peer: Peer & { address: Address }) => Promise<void>,
): void {
  command.argument('[host[:port]]', `the server (default port: ${DEFAULT_PORT})`, addressOr(DEFAULT_PORT));
  endpointOptions(command, { listen: 'be the server', defaultPort: DEFAULT_PORT });
  limitOptions(command);
  action<Options>(command, async (context, options) => {
    const target = dialAddress(command, options);
    if (options.listen) {
      if (!hasLimits(options)) return runServer(context, options);
      throw usageError('A server measures nothing, so it has no limits to check', 'Give them to the client.');
    }
    const transport = await context.transport();
    await using own = target ? undefined : await startServer(context, options);
    await using _transport = transport;
    const [{ host, port }] = (own?.addresses ?? [target]) as [Address];
    const address = { host, port };
    await work(context, options, { transport, target: own?.addresses ?? address, address, timeout: options.timeout });
  });
}

async function startServer(
  context: Context,
  { host, port = 0 }: EndpointOptions,
): Promise<AsyncDisposable & { addresses: TransportAddress[] }> {
  const bin = fileURLToPath(new URL('../../bin.js', import.meta.url));
  const address = [`--port=${port}`, ...(host === undefined ? [] : [`--host=${host}`])];
  const args = [bin, 'perf', '--listen', '--json', '--until-stdin-ends', ...address, ...context.flags()];
  const server = spawn(process.execPath, args, { env: { ...process.env, NOTIFY_SOCKET: undefined } });
  const closed = once(server, 'close');
  const killAfter = (milliseconds: number) => setTimeout(() => server.kill('SIGKILL'), milliseconds);

  let failure = new VerblineError('ERR_VERBLINE_NOT_PERF', 'The second process ended before it listened', {
    hint: 'Run `verbline perf --listen` with the same options to see why.',
  });
  // Its warnings repeat ours, so only its failure, and text that is not a report, are passed on.
  createInterface(server.stderr).on('line', (line) => {
    if (!/^\{"(error|warning)":/.test(line)) return void process.stderr.write(`${line}\n`);
    const { error } = JSON.parse(line);
    if (error) failure = fromWarning(error);
  });
  const starting = killAfter(START_TIMEOUT_MS);
  const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), closed]);
  clearTimeout(starting);
  if (typeof line !== 'string') throw failure;
  return {
    addresses: JSON.parse(line).addresses,
    async [Symbol.asyncDispose]() {
      const stopping = killAfter(STOP_TIMEOUT_MS);
      server.stdin.destroy();
      await closed;
      clearTimeout(stopping);
    },
  };
}
