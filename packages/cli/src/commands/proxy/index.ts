import { setMaxListeners } from 'node:events';
import { type Connection, type Transport, VerblineError } from '@verbline/core';
import { startDeadline } from '@verbline/core/internal';
import type { Command } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import { type Address, type EndpointOptions, endpointOptions, listenAddress } from '../../shared/endpoint.js';
import * as parse from '../../shared/parse.js';
import { usageError } from '../../shared/report.js';
import { listenerService, serve } from '../../shared/serve.js';
import { cut, peerOf } from '../../shared/streams.js';

interface Options extends EndpointOptions {
  listenType?: string;
  connectType?: string;
  maxConnections: number;
  grace: number;
}

export function define(command: Command): void {
  command
    .description(
      'Listens on one ms_type and forwards each connection over another, so that a TCP program in any language can ' +
        'cross an RDMA fabric. Half-closes, resets and back-pressure pass through.',
    )
    .option('--listen-type <ms_type>', 'the backend to listen on (default: the configured one)')
    .option('--connect-type <ms_type>', 'the backend to forward over (default: the configured one)')
    .option('--max-connections <count>', 'refuse new connections beyond this many', parse.integer(1), 4096)
    .option('--grace <seconds>', 'how long open connections may go on after SIGTERM', parse.seconds(0), 3);
  endpointOptions(command, {
    listen: 'where to listen, in place of --host and --port',
    connect: 'where to forward to',
  });
  examples(command, [
    [
      'Beside a Redis server: from RoCE to its TCP port',
      'verbline proxy --listen-type async+rdma --listen 192.0.2.1:7379 --connect 127.0.0.1:6379',
    ],
    [
      'Beside its clients: from TCP to RoCE',
      'verbline proxy --listen 127.0.0.1:6379 --connect-type async+rdma --connect 192.0.2.1:7379',
    ],
  ]);
  action<Options>(command, (context, options) => {
    const { connect: target } = options;
    if (!target?.port) throw usageError('There is nowhere to forward to', 'Add --connect HOST:PORT.');
    const address = listenAddress(options, 0);
    const open = () => Promise.all([context.transport(options.listenType), context.transport(options.connectType)]);
    const start = async () => {
      const [inward, outward] = await open();
      const listener = await inward.listen({ ...address, allowHalfOpen: true });
      const forwarder = new Forwarder(context, outward, target, options.maxConnections);
      listener.on('connection', (connection) => forwarder.accept(connection));
      const close = async (): Promise<void> => {
        await listener.close();
        await forwarder.drain(options.grace * 1000);
        await Promise.all([inward.close(), outward.close()]);
      };
      return { ...listenerService(listener, inward), transports: [inward, outward], close };
    };
    return serve(context, options, start, open);
  });
}

class Forwarder {
  /** Each client, and the promise that both it and its onward connection have closed. */
  readonly #clients = new Map<Connection, Promise<unknown>>();
  readonly #stopping = new AbortController();

  constructor(
    private readonly context: Context,
    private readonly transport: Transport,
    private readonly target: Address,
    private readonly limit: number,
  ) {
    setMaxListeners(0, this.#stopping.signal);
  }

  accept(client: Connection): void {
    const peer = peerOf(client);
    const report = (error: unknown): void => this.context.warnOfPeer(peer, error);
    client.on('error', report);
    if (this.#clients.size >= this.limit) {
      const hint = 'Raise --max-connections.';
      report(new VerblineError('ERR_VERBLINE_PROXY_FULL', `Refused, since ${this.limit} are open`, { hint }));
      cut(client);
      return;
    }
    const over = Promise.all([closed(client), this.#forward(client, report)]);
    this.#clients.set(client, over);
    void over.then(() => this.#clients.delete(client));
  }

  /** Waits for the open connections, and cuts those that outlast the grace. */
  async drain(graceMs: number): Promise<void> {
    const cancel = startDeadline(graceMs, () => {
      this.#stopping.abort();
      for (const client of this.#clients.keys()) cut(client);
    });
    await Promise.all(this.#clients.values());
    cancel();
  }

  async #forward(client: Connection, report: (error: unknown) => void): Promise<void> {
    const { signal } = this.#stopping;
    const server = await this.transport.connect({ ...this.target, allowHalfOpen: true, signal }).catch(report);
    if (!server) return cut(client);
    const stop = (): void => cut(server);
    server.on('error', report);
    signal.addEventListener('abort', stop);
    pass(client, server);
    pass(server, client);
    await closed(server);
    signal.removeEventListener('abort', stop);
  }
}

/** A side that closes with both directions ended leaves the other to finish. Any other close is passed on as a reset. */
function pass(from: Connection, to: Connection): void {
  from.pipe(to);
  void closed(from).then(() => (from.readableEnded && from.writableFinished ? undefined : cut(to)));
}

function closed(connection: Connection): Promise<unknown> {
  return new Promise((resolve) => (connection.destroyed ? resolve(undefined) : connection.once('close', resolve)));
}
