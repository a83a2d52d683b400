import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { type Connection, VerblineError } from '@verbline/core';
import type { HostPort } from '@verbline/core/util/address';
import type { Command } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import { dialAddress, type EndpointOptions, endpointOptions, listenAddress } from '../../shared/endpoint.js';
import * as parse from '../../shared/parse.js';
import { usageError } from '../../shared/report.js';
import { type Service, serve, stopSignal } from '../../shared/serve.js';
import { cut, cutAtExit } from '../../shared/streams.js';

interface Options extends EndpointOptions {
  stdin: boolean;
}

export function define(command: Command): void {
  command
    .description(
      'Sends stdin to a connection, and writes what comes back to stdout. It ends when both directions have ended, ' +
        'and fails if the stream was cut. Its own messages go to stderr.',
    )
    .argument('[host:port]', 'the server', parse.address)
    .option('--no-stdin', 'send nothing');
  endpointOptions(command, { listen: 'wait for one connection' });
  examples(command, [
    ['Receive a file over RoCE', 'verbline cat --ms-type async+rdma --listen 192.0.2.1:9000 > disk.img'],
    ['Send it', 'verbline cat --ms-type async+rdma 192.0.2.1:9000 < disk.img'],
  ]);
  action<Options>(command, async (context, options) => {
    const target = dialAddress(command, options);
    context.logTo = process.stderr;
    if (!target && !options.listen) throw usageError('There is no server to dial', 'Give HOST:PORT, or --listen.');
    if (options.daemonize && options.logFile === undefined) {
      throw usageError(
        'A daemon has no stdout, and would drop what it receives',
        'Add --log-file, or use `verbline proxy`.',
      );
    }
    process.exitCode = 1;
    const signal = await (target
      ? Promise.race([stopSignal(), dial(context, target, options)])
      : serve(context, options, () => acceptOne(context, options)));
    const hint = 'What was received is not whole. A peer that had connected was sent a reset.';
    if (signal) throw new VerblineError('ABORT_ERR', `The transfer was cut by ${signal}`, { hint });
    await new Promise((resolve) => process.stdout.write('', (error) => error || resolve(undefined)));
    process.exitCode = 0;
  });
}

async function dial(context: Context, target: HostPort, options: Options): Promise<void> {
  await using transport = await context.transport();
  await join(await transport.connect({ ...target, allowHalfOpen: true }), options);
}

async function acceptOne(context: Context, options: Options): Promise<Service> {
  if (options.daemonize) {
    const message = 'A daemon has no stdin, and what it receives is logged';
    context.warn({ code: 'VERBLINE_DAEMON_CAT', message, hint: 'Use `verbline proxy` to pass it on.' });
  }
  const transport = await context.transport();
  const listener = await transport.listen({ ...listenAddress(options, 0), allowHalfOpen: true });
  const accepted: Connection[] = [];
  // One that comes before the listener has closed must not take its bytes for delivered.
  listener.on('connection', (connection) => accepted.push(connection) > 1 && cut(connection));
  const done = once(listener, 'connection').then(([first]) => Promise.all([join(first, options), listener.close()]));
  const close = (): Promise<void> => {
    accepted.forEach(cut);
    return transport.close();
  };
  return { addresses: listener.addresses(), transports: [transport], done, close };
}

async function join(connection: Connection, options: Options): Promise<void> {
  const { stdin, stdout } = process;
  cutAtExit(connection);
  if (options.stdin) stdin.on('error', (error) => connection.emit('error', error)).pipe(connection);
  else connection.end();
  // Nobody expects to type an end-of-file after the peer has finished.
  if (stdin.isTTY) connection.on('end', () => connection.end());
  connection.pipe(stdout, { end: false });
  try {
    await finished(connection);
  } catch (error) {
    cut(connection);
    throw error;
  } finally {
    stdin.destroy();
  }
}
