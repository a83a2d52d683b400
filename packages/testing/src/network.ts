import { once } from 'node:events';
import { type AddressInfo, isIP } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Acceptor, Connection, ConnectRequest, ListenRequest } from '@verbline/core';
import { addressInfo, Emitter, isWildcard, socketError } from '@verbline/core/internal';
import { keepAlive, MemoryConnection } from './connection.js';
import { Fault, type MemoryTarget, matcher } from './faults.js';

export const TYPE = 'async+memory';
const FIRST_PORT = 32768;
const PORTS = 65536 - FIRST_PORT;

/** The listeners and connections that the transports of one backend share. */
export class Network {
  readonly #addresses: readonly string[];
  readonly #listeners = new Set<ListenRequest & { allowance: number }>();
  /** Both ends of each connection, with the address that was dialled. */
  readonly #connections = new Map<MemoryConnection, AddressInfo>();
  readonly #stalled = new Fault();
  readonly #refused = new Fault();
  readonly #events = new Emitter<{ resumed: [] }>();
  #portsGiven = 0;

  constructor(addresses: readonly string[]) {
    this.#addresses = addresses;
  }

  async listen(request: ListenRequest, allowance: number): Promise<Acceptor> {
    const { host } = request;
    if (!isWildcard(host)) this.#checkOwn('listen', request);
    const port = request.port || this.#freePort(host);
    if (this.#listenerOn(host, port)) throw socketError('EADDRINUSE', 'listen', request);
    const listener = { ...request, port, allowance };
    const handle = keepAlive();
    this.#listeners.add(listener);
    return {
      address: addressInfo(host, port),
      ref: () => handle.ref(),
      unref: () => handle.unref(),
      close: async () => {
        clearInterval(handle);
        this.#listeners.delete(listener);
      },
    };
  }

  async connect(request: ConnectRequest, allowance: number): Promise<Connection> {
    const { port, signal, localAddress, allowHalfOpen } = request;
    const host = isWildcard(request.host) ? (isIP(request.host) === 6 ? '::1' : '127.0.0.1') : request.host;
    const remote = addressInfo(host, port);
    const isStalled = (): boolean => this.#stalled.covers(remote);
    if (localAddress) this.#checkOwn('bind', { host: localAddress, port: 0 });
    await nextTurn(undefined, { signal });
    while (isStalled()) await once(this.#events, 'resumed', { signal });
    if (!this.#owns(host)) throw socketError('EHOSTUNREACH', 'connect', request, { hint: addressHint(host) });
    const listener = this.#listenerOn(host, port);
    if (!listener || this.#refused.covers(remote)) throw socketError('ECONNREFUSED', 'connect', request);

    const local = addressInfo(localAddress ?? host, this.#freePort(host));
    const ends = MemoryConnection.pair(
      { type: TYPE, isStalled, local, remote, allowHalfOpen, allowance },
      {
        type: TYPE,
        isStalled,
        local: remote,
        remote: local,
        allowHalfOpen: listener.allowHalfOpen,
        allowance: listener.allowance,
      },
    );
    for (const end of ends)
      this.#connections.set(
        end.once('close', () => this.#connections.delete(end)),
        remote,
      );
    // In a turn of its own, so that a handler that throws is an uncaught exception and not the dialler's failure.
    process.nextTick(listener.onConnection, ends[1]);
    return ends[0];
  }

  cut(target?: MemoryTarget): void {
    const matches = matcher(target);
    for (const [end, dialled] of this.#connections) if (matches(dialled)) end.reset();
  }

  stall(target?: MemoryTarget): () => void {
    return this.#stalled.add(target, () => {
      for (const end of this.#connections.keys()) end.wake();
      this.#events.emit('resumed');
    });
  }

  refuse(target?: MemoryTarget): () => void {
    return this.#refused.add(target);
  }

  #owns(host: string): boolean {
    return host.startsWith('127.') || host === '::1' || this.#addresses.includes(host);
  }

  #checkOwn(syscall: string, where: { host: string; port: number }): void {
    if (!this.#owns(where.host)) throw socketError('EADDRNOTAVAIL', syscall, where, { hint: addressHint(where.host) });
  }

  #listenerOn(host: string, port: number) {
    const covers = (wide: string, other: string): boolean =>
      wide === other || (isWildcard(wide) && (isIP(wide) === 6 || isIP(other) === 4));
    return [...this.#listeners].find((it) => it.port === port && (covers(it.host, host) || covers(host, it.host)));
  }

  #freePort(host: string): number {
    for (let tries = 0; tries < PORTS; tries++) {
      const port = FIRST_PORT + (this.#portsGiven++ % PORTS);
      if (!this.#listenerOn(host, port)) return port;
    }
    throw socketError('EADDRINUSE', 'bind', { host, port: 0 });
  }
}

function addressHint(host: string): string {
  return `Use a loopback address, or createMemoryBackend({ addresses: ['${host}'] }).`;
}
