// A server listens as it always has. The route table sees each connection before the server does.
import cluster from 'node:cluster';
import { type AddressInfo, isIP, type ListenOptions, Server, Socket } from 'node:net';
import { type Accepted, MovingAcceptor } from '@verbline/core/move/acceptor';
import type { FromList } from '@verbline/core/move/contract';
import { labelled, UNROUTED } from '@verbline/core/transport/tcp';
import { addressInfo, isWildcard } from '@verbline/core/util/address';
import type { TcpHandle } from '../handles.js';
import { accept, closeTogether } from '../server.js';
import type { ServerInternals } from '../server-handle.js';
import { parseArguments } from '../socket.js';
import type { Network, RouteTable } from './route-table.js';

/** Node's own, or in a worker what stands for the primary's. */
interface ListenHandle {
  onconnection(status: number, client?: TcpHandle): void;
  close(): void;
}

export function routeListens(table: () => RouteTable): void {
  const { listen } = Server.prototype;
  Server.prototype.listen = function (this: Server, ...args: unknown[]) {
    const [options] = parseArguments<ListenOptions & { reusePort?: boolean }>(args);
    if (UNROUTED in options || options.path !== undefined || this.listening) return Reflect.apply(listen, this, args);
    const refusal = isIP(options.host ?? '')
      ? refusalAt(table(), options.host as string, Number(options.port))
      : undefined;
    if (refusal) process.nextTick(() => this.emit('error', refusal));
    else {
      Reflect.apply(listen, this, args);
      const isShared = options.reusePort || options.ipv6Only || (cluster.isWorker && !options.exclusive);
      const onListening = (): void => intercept(this as ServerInternals, table(), 'port' in options && !isShared);
      this.off('listening', attempts.get(this) ?? onListening).prependOnceListener('listening', onListening);
      attempts.set(this, onListening);
    }
    return this;
  };
}

/** Why a type with no TCP cannot listen there, if it cannot. */
function refusalAt(table: RouteTable, host: string, port: number): Error | undefined {
  const network = isWildcard(host) ? undefined : table.find(host, port);
  const refusals = network?.list.group.driver.members.map(({ driver }) => driver.inBand?.refusalAt(host));
  return refusals?.includes(undefined) ? undefined : refusals?.[0];
}

/** For each server, what waits for its latest `listen`. */
const attempts = new WeakMap<Server, () => void>();
const intercepted = new WeakSet<object>();

function intercept(server: ServerInternals, table: RouteTable, isExclusive: boolean): void {
  const handle = server._handle as ListenHandle | null;
  const bound = server.address() as AddressInfo | string | null;
  if (!handle?.onconnection || intercepted.has(handle) || !bound || typeof bound === 'string') return;
  intercepted.add(handle);
  const { address, port } = bound;
  const isForAll = isWildcard(address);
  const routed = isForAll ? table.networksOn(port) : [table.find(address, port) ?? []].flat();
  // A program that pauses its connections most likely sends them to another process, which only TCP allows.
  const networks = routed.filter(({ tcp }) => !tcp || !server.pauseOnConnect);
  table.publish('listen', address, port, networks[0]);
  if (networks.length === 0) return;

  const acceptors = new Map<Network | undefined, MovingAcceptor>();
  const onError = (error: Error): void => void server.emit('error', error);
  try {
    for (const network of networks) {
      const onFallback: FromList['onFallback'] = (type, error, isFault) =>
        network.list.report('listen', { type, error, isFault }, network.list.type);
      const request = { allowHalfOpen: server.allowHalfOpen, onError, list: { onFallback } };
      const { members, context } = network.list.group.driver;
      acceptors.set(network, new MovingAcceptor(members, address, request, context));
    }
  } catch (error) {
    process.nextTick(() => server.close().emit('error', error));
  }
  const close = (): void => {
    for (const acceptor of acceptors.values()) void acceptor.close();
    acceptors.clear();
  };
  closeTogether(handle, { close });
  for (const acceptor of acceptors.values()) acceptor.advertise(bound, isExclusive && (!isForAll || table.coversAll));
  // The primary of node:cluster takes its server's handle away in this tick, to accept for the workers.
  process.nextTick(() => server._handle === (handle as unknown) || close());

  const { onconnection } = handle;
  handle.onconnection = (status, client) => {
    const asNode = (): void => onconnection.call(handle, status, client);
    const local = nameOf(client, 'getsockname');
    const network = local.address === '' ? undefined : table.find(local.address, port);
    const acceptor = acceptors.get(network);
    if (!client || !network || !acceptor) return asNode();
    const { transport } = network.list.group;
    const keep = (): void => {
      const count = (socket: Socket): void => void transport.track(labelled(socket), 'accepted');
      server.prependOnceListener('connection', count);
      try {
        asNode();
      } finally {
        server.off('connection', count);
      }
    };
    let release: () => void;
    const settle: Accepted['settle'] = (outcome) => {
      try {
        if (outcome === 'tcp') keep();
        else if (outcome) accept(server, transport.track(outcome, 'accepted'));
      } finally {
        release();
      }
    };
    const take = (): Socket => new Socket({ handle: client, allowHalfOpen: true, pauseOnCreate: true } as object);
    if (acceptor.accept({ local, remote: nameOf(client, 'getpeername'), take, settle })) release = holdClose(server);
    else keep();
  };
}

const holds = new WeakMap<Server, { count: number; isAsked: boolean }>();

/** A server that closes waits for the connections that are moving, as it does for the others. */
function holdClose(server: ServerInternals): () => void {
  const hold = holds.get(server) ?? { count: 0, isAsked: false };
  if (!holds.has(server)) {
    const { _emitCloseIfDrained: emitIfDrained } = server;
    server._emitCloseIfDrained = () => {
      hold.isAsked = hold.count > 0;
      if (!hold.isAsked) emitIfDrained.call(server);
    };
  }
  holds.set(server, hold);
  hold.count++;
  return () => --hold.count === 0 && hold.isAsked && server._emitCloseIfDrained();
}

function nameOf(handle: TcpHandle | undefined, method: 'getsockname' | 'getpeername'): AddressInfo {
  const name = addressInfo('', 0);
  handle?.[method]?.(name);
  return name;
}
