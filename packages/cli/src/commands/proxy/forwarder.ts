import { setMaxListeners } from 'node:events';
import { type Connection, VerblineError } from '@verbline/core';
import { onAbort, startDeadline } from '@verbline/core/util/deadline';
import type { Route } from '@verbline/stack/internal';
import type { Context } from '../../shared/context.js';
import { cut, cutAtExit, peerOf } from '../../shared/streams.js';
import { UNIX } from './endpoints.js';

export type Dial = (signal: AbortSignal) => Promise<Connection>;

/** Joins clients to their onward connections, for all of a proxy's forwardings. */
export class Forwarder {
  /** Each client, and the promise that both it and its onward connection have closed. */
  readonly #clients = new Map<Connection, Promise<unknown>>();
  readonly #stopping = new AbortController();

  constructor(
    private readonly context: Context,
    private readonly limit: number,
    private readonly allowed: Route[] | undefined,
  ) {
    setMaxListeners(0, this.#stopping.signal);
  }

  accept(client: Connection, dial: Dial): void {
    const peer = client.type === UNIX ? UNIX : peerOf(client);
    const report = (error: unknown): void => this.context.warnOfPeer(peer, error);
    client.on('error', report);
    const refusal = this.#refusal(client);
    if (refusal) {
      report(refusal);
      cut(client);
      return;
    }
    cutAtExit(client);
    const over = this.#forward(client, dial, report);
    this.#clients.set(client, over);
    void over.then(() => this.#clients.delete(client));
  }

  /** Waits for the open connections. One that outlasts the grace is cut, which fails the command. */
  async drain(graceMs: number): Promise<void> {
    const cancel = startDeadline(graceMs, () => {
      const hint = 'Raise --grace, or close the clients first.';
      this.#stopping.abort(new VerblineError('ABORT_ERR', 'Cut, since the proxy is stopping', { hint }));
      process.exitCode = 1;
    });
    await Promise.all(this.#clients.values());
    cancel();
  }

  #refusal({ type, remoteAddress = '' }: Connection): Error | undefined {
    if (type !== UNIX && this.allowed?.every((subnet) => !subnet.hasAddress(remoteAddress))) {
      const hint = 'If this client is welcome, add its subnet to --allow.';
      return new VerblineError('EACCES', 'Refused, since its address is not allowed', { hint });
    }
    if (this.#clients.size < this.limit) return undefined;
    const hint = 'Raise --max-connections.';
    return new VerblineError('ERR_VERBLINE_PROXY_FULL', `Refused, since ${this.limit} are open`, { hint });
  }

  async #forward(client: Connection, dial: Dial, report: (error: unknown) => void): Promise<void> {
    const { signal } = this.#stopping;
    const server = await dial(signal).catch(report);
    if (!server) return cut(client);
    const cancel = onAbort(signal, () => {
      report(signal.reason);
      [client, server].forEach(cut);
    });
    cutAtExit(server.on('error', report));
    pass(client, server);
    pass(server, client);
    await Promise.all([client, server].map(closed));
    cancel();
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
