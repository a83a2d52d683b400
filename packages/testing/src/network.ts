import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import type { Acceptor, Connection, ConnectRequest, ListenRequest } from '@verbline/core';
import { PipeSocket } from '@verbline/core/socket/pipe-socket';
import { resetWithError } from '@verbline/core/transport/flush';
import {
  addressInfo,
  canonicalAddress,
  dialledAddress,
  isWildcard,
  remoteOf,
  servingAddresses,
} from '@verbline/core/util/address';
import { Emitter } from '@verbline/core/util/emitter';
import { socketError } from '@verbline/core/util/errors';
import { clearInterval, setImmediate } from '@verbline/core/util/timers';
import { Fault, type MemoryTarget, matcher } from './faults.js';
import { keepAlive, MemoryPipe } from './pipe.js';

export const TYPE = 'async+memory';
const FIRST_PORT = 32768;
const PORTS = 65536 - FIRST_PORT;

/** The listeners and connections that the transports of one backend share. */
export class Network {
  readonly #addresses: readonly string[];
  readonly #listeners = new Set<ListenRequest & { allowance: number }>();
  /** Both ends of each connection, with the address that was dialled. */
  readonly #connections = new Map<PipeSocket, { pipe: MemoryPipe; dialled: AddressInfo }>();
  readonly #stalled = new Fault();
  readonly #refused = new Fault();
  readonly #events = new Emitter<{ resumed: [] }>();
  #portsGiven = 0;

  constructor(addresses: readonly string[]) {
    this.#addresses = addresses;
  }

  async listen(request: ListenRequest, allowance: number): Promise<Acceptor> {
    const host = canonicalAddress(request.host);
    if (!isWildcard(host)) this.#checkOwn('listen', request);
    const port = request.port || this.#freePort(host);
    if (this.#listenerOn(host, port)) throw socketError('EADDRINUSE', 'listen', request);
    const listener = { ...request, host, port, allowance };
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
    const host = dialledAddress(request.host);
    const remote = addressInfo(host, port);
    const isStalled = (): boolean => this.#stalled.covers(remote);
    if (localAddress) this.#checkOwn('bind', { host: localAddress, port: 0 });
    await new Promise((resolve) => setImmediate(resolve));
    signal.throwIfAborted();
    while (isStalled()) await once(this.#events, 'resumed', { signal });
    if (!this.#owns(host)) throw socketError('EHOSTUNREACH', 'connect', request, { hint: addressHint(host) });
    const listener = this.#listenerOn(host, port);
    if (!listener || this.#refused.covers(remote)) throw socketError('ECONNREFUSED', 'connect', request);

    const local = addressInfo(localAddress ?? host, this.#freePort(host));
    const [near, far] = MemoryPipe.pair(
      { allowance, isStalled, peer: remote },
      { allowance: listener.allowance, isStalled, peer: local },
    );
    const open = (pipe: MemoryPipe, ends: { local: AddressInfo; remote: AddressInfo; allowHalfOpen: boolean }) => {
      const socket: PipeSocket = new PipeSocket(pipe, { type: TYPE, ...ends });
      this.#connections.set(socket, { pipe, dialled: remote });
      return socket.once('close', () => this.#connections.delete(socket));
    };
    // In a turn of its own, so that a handler that throws is an uncaught exception and not the dialer's failure.
    process.nextTick(listener.onConnection, open(far, { ...listener, local: remote, remote: local }));
    return open(near, { local, remote, allowHalfOpen });
  }

  cut(target?: MemoryTarget): void {
    const matches = matcher(target);
    for (const [socket, { dialled }] of this.#connections) {
      if (!matches(dialled)) continue;
      resetWithError(socket, socketError('ECONNRESET', 'read', remoteOf(socket)));
    }
  }

  stall(target?: MemoryTarget): () => void {
    return this.#stalled.add(target, () => {
      for (const { pipe } of this.#connections.values()) pipe.wake();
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
    const covers = (wide: string, other: string): boolean => servingAddresses(other).includes(wide);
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
