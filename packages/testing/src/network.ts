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
import { impose, type Matcher, type MemoryTarget, matcher } from './faults.js';
import { keepAlive, MemoryPipe } from './pipe.js';

export const TYPE = 'async+memory';
const FIRST_PORT = 32768;
const PORTS = 65536 - FIRST_PORT;

/** The listeners, connections and faults that the transports of one backend share. */
export function createNetwork(addresses: readonly string[]) {
  const listeners = new Set<ListenRequest & { allowance: number }>();
  /** Both ends of each connection, with the address that was dialled. */
  const connections = new Map<PipeSocket, { pipe: MemoryPipe; dialled: AddressInfo }>();
  const [stalled, refused] = [new Set<Matcher>(), new Set<Matcher>()];
  const events = new Emitter<{ resumed: [] }>();
  let portsGiven = 0;

  async function listen(request: ListenRequest, allowance: number): Promise<Acceptor> {
    const host = canonicalAddress(request.host);
    if (!isWildcard(host)) checkOwn('listen', request);
    const port = request.port || freePort(host);
    if (listenerOn(host, port)) throw socketError('EADDRINUSE', 'listen', request);
    const listener = { ...request, host, port, allowance };
    const handle = keepAlive();
    listeners.add(listener);
    return {
      address: addressInfo(host, port),
      ref: () => handle.ref(),
      unref: () => handle.unref(),
      close: async () => {
        clearInterval(handle);
        listeners.delete(listener);
      },
    };
  }

  async function connect(request: ConnectRequest, allowance: number): Promise<Connection> {
    const { port, signal, localAddress, allowHalfOpen } = request;
    const host = dialledAddress(request.host);
    const remote = addressInfo(host, port);
    const isUnder = (faults: Set<Matcher>): boolean => [...faults].some((matches) => matches(remote));
    const isStalled = (): boolean => isUnder(stalled);
    if (localAddress) checkOwn('bind', { host: localAddress, port: 0 });
    await new Promise((resolve) => setImmediate(resolve));
    signal.throwIfAborted();
    while (isStalled()) await once(events, 'resumed', { signal });
    if (!owns(host)) throw socketError('EHOSTUNREACH', 'connect', request, { hint: addressHint(host) });
    const listener = listenerOn(host, port);
    if (!listener || isUnder(refused)) throw socketError('ECONNREFUSED', 'connect', request);

    const local = addressInfo(localAddress ?? host, freePort(host));
    const near = new MemoryPipe({ allowance, isStalled, peer: remote });
    const far = new MemoryPipe({ allowance: listener.allowance, isStalled, peer: local }, near);
    const open = (pipe: MemoryPipe, ends: { local: AddressInfo; remote: AddressInfo; allowHalfOpen: boolean }) => {
      const socket: PipeSocket = new PipeSocket(pipe, { type: TYPE, ...ends });
      connections.set(socket, { pipe, dialled: remote });
      return socket.once('close', () => connections.delete(socket));
    };
    // In a turn of its own, so that a handler that throws is an uncaught exception and not the dialer's failure.
    process.nextTick(listener.onConnection, open(far, { ...listener, local: remote, remote: local }));
    return open(near, { local, remote, allowHalfOpen });
  }

  function cut(target?: MemoryTarget): void {
    const matches = matcher(target);
    for (const [socket, { dialled }] of connections) {
      if (matches(dialled)) resetWithError(socket, socketError('ECONNRESET', 'read', remoteOf(socket)));
    }
  }

  function resume(): void {
    for (const { pipe } of connections.values()) pipe.wake();
    events.emit('resumed');
  }

  function owns(host: string): boolean {
    return host.startsWith('127.') || host === '::1' || addresses.includes(host);
  }

  function checkOwn(syscall: string, where: { host: string; port: number }): void {
    if (!owns(where.host)) throw socketError('EADDRNOTAVAIL', syscall, where, { hint: addressHint(where.host) });
  }

  function listenerOn(host: string, port: number) {
    const covers = (wide: string, other: string): boolean => servingAddresses(other).includes(wide);
    return [...listeners].find((it) => it.port === port && (covers(it.host, host) || covers(host, it.host)));
  }

  function freePort(host: string): number {
    for (let tries = 0; tries < PORTS; tries++) {
      const port = FIRST_PORT + (portsGiven++ % PORTS);
      if (!listenerOn(host, port)) return port;
    }
    throw socketError('EADDRINUSE', 'bind', { host, port: 0 });
  }

  const stall = (target?: MemoryTarget) => impose(stalled, target, resume);
  return { listen, connect, faults: { cut, stall, refuse: (target?: MemoryTarget) => impose(refused, target) } };
}

function addressHint(host: string): string {
  return `Use a loopback address, or createMemoryBackend({ addresses: ['${host}'] }).`;
}
