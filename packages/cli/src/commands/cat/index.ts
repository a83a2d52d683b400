import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { type Connection, VerblineError } from '@verbline/core';
import type { Command } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import { dialAddress, type EndpointOptions, endpointOptions, listenAddress } from '../../shared/endpoint.js';
import * as parse from '../../shared/parse.js';
import { usageError } from '../../shared/report.js';
import { listenerService, type Service, serve } from '../../shared/serve.js';
import { cut } from '../../shared/streams.js';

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
    if (options.listen) return serve(context, options, () => acceptOne(context, options));
    if (!target) throw usageError('There is no server to dial', 'Give HOST:PORT, or --listen.');
    await using transport = await context.transport();
    await join(await transport.connect({ ...target, allowHalfOpen: true }), options);
  });
}

async function acceptOne(context: Context, options: Options): Promise<Service> {
  if (options.daemonize) {
    const message = `A daemon has no stdin, and what it receives is ${options.logFile ? 'logged' : 'dropped'}`;
    context.warn({ code: 'VERBLINE_DAEMON_CAT', message, hint: 'Use `verbline proxy` to pass it on.' });
  }
  const transport = await context.transport();
  const listener = await transport.listen({ ...listenAddress(options, 0), allowHalfOpen: true });
  let joined: Connection | undefined;
  const done = once(listener, 'connection').then(([connection]) => {
    joined = connection;
    return Promise.all([join(connection, options), listener.close()]);
  });
  const close = async (): Promise<void> => {
    if (joined) cut(joined);
    await transport.close();
  };
  return { ...listenerService(listener, transport), done, close };
}

async function join(connection: Connection, options: Options): Promise<void> {
  const { stdin, stdout } = process;
  // A kernel would end the stream cleanly for a process that is interrupted.
  const interrupted = (signal: NodeJS.Signals): void => {
    const hint = 'The peer was told that the stream is not whole.';
    connection.emit('error', new VerblineError('ABORT_ERR', `The transfer was cut by ${signal}`, { hint }));
  };
  if (!options.listen) process.once('SIGINT', interrupted).once('SIGTERM', interrupted);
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
