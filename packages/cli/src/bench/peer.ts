import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { type TransportAddress, VerblineError } from '@verbline/core';
import type { Context } from '../context.js';
import type { Address, EndpointOptions } from '../endpoint.js';
import type { Peer } from './client.js';

const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 10_000;

/** Runs `work` against the server at `target`, or else against one that is started for it as a second process. */
export async function withPeer(
  context: Context,
  target: Address | undefined,
  { host, port = 0, timeout }: EndpointOptions & { timeout: number },
  work: (peer: Peer, address: Address) => Promise<void>,
): Promise<void> {
  const transport = await context.transport();
  await using own = target ? undefined : await startServer(context, host, port);
  await using _transport = transport;
  const address = (target ?? own?.addresses[0]) as Address;
  await work({ transport, target: own?.addresses ?? address, timeout }, { host: address.host, port: address.port });
}

async function startServer(
  context: Context,
  host: string | undefined,
  port: number,
): Promise<AsyncDisposable & { addresses: TransportAddress[] }> {
  const bin = fileURLToPath(new URL('../bin.js', import.meta.url));
  const place = [`--port=${port}`, ...(host === undefined ? [] : [`--host=${host}`])];
  const args = [bin, 'perf', '--listen', '--json', '--until-stdin-ends', ...place, ...context.flags()];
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
    if (error) failure = new VerblineError(error.code, error.message, { hint: error.hint });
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
