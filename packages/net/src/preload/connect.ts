// Puts the route table in front of Node's TCP handle. TLS, HTTP, fetch and the libraries above them all come through there.
import { getDefaultAutoSelectFamilyAttemptTimeout, isIP, Socket, type TcpNetConnectOpts } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { Connection } from '@verbline/core/api/contract';
import type { FromList } from '@verbline/core/move/contract';
import { tlsOver } from '@verbline/core/socket/net-socket';
import { labelled, POSIX_TYPE, UNROUTED } from '@verbline/core/transport/tcp';
import { symbolOf } from '@verbline/core/util/node-internals';
import { type Dialer, dialerOf, dialThrough, lookUpFor } from '../dial.js';
import { handleOf, type TcpHandle } from '../handles.js';
import { parseArguments } from '../socket.js';
import type { Network, RouteTable } from './route-table.js';

export function routeDials(table: () => RouteTable): void {
  const sample = new TLSSocket(undefined as never, { ca: [] });
  const tcp = Object.getPrototypeOf(handleOf(sample)) as TcpHandle;
  const owner = symbolOf(handleOf(sample) as TcpHandle, 'owner_symbol');
  sample.destroy();

  for (const method of ['connect', 'connect6'] as const) {
    const native = tcp[method];
    tcp[method] = function (this: TcpHandle, wrap, host, port) {
      const dialNatively = (): number => native.call(this, wrap, host, port);
      const socket: unknown = UNROUTED in this ? undefined : (tlsOver.get(this) ?? Reflect.get(this, owner as symbol));
      if (!(socket instanceof Socket)) return dialNatively();
      const network = table().find(host, port);
      table().publish('connect', host, port, network);
      if (!network) return dialNatively();
      if (!network.tcp) return dialThrough(socket, wrap, { host, port }, dialerOf(socket, network.list));
      const mover = moverFor(socket, network, { host, port });
      return mover ? dialThrough(socket, wrap, { host, port }, mover, dialNatively) : dialNatively();
    };
  }

  // A type with no TCP takes a name's routed addresses alone, since the others would be a fallback that nobody asked for.
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
    const [options, callback] = parseArguments<TcpNetConnectOpts>(args);
    const port = Number(options.port);
    const isStrict = (network: Network | undefined): boolean => network !== undefined && !network.tcp;
    if (options.path || isIP(options.host ?? '') || !table().networksOn(port).some(isStrict))
      return Reflect.apply(connect, this, args);
    const lookup = lookUpFor(this, options.lookup, (addresses) => {
      const network = addresses.map(({ address }) => table().find(address, port)).find(isStrict);
      return addresses.filter(({ address }) => network && table().find(address, port) === network);
    });
    return Reflect.apply(connect, this, [{ ...options, lookup }, callback]);
  };
}

/** Gives nothing for a peer that is known to be plain. Either way the socket is counted once it has connected. */
function moverFor(socket: Socket, { list, tcp }: Network, peer: { host: string; port: number }): Dialer | undefined {
  const { transport, driver } = list.group;
  const { faster, options } = tcp as NonNullable<Network['tcp']>;
  const failures: Parameters<typeof list.countFallback>[0] = [];
  // Node gives up on any but a name's last address after a while.
  const triesSeveral = socket.autoSelectFamilyAttemptedAddresses !== undefined;
  const fromList: FromList = {
    moveTimeout: triesSeveral ? 0.75 * getDefaultAutoSelectFamilyAttemptTimeout() : undefined,
    onFallback: (type, error, isFault) => failures.push({ type, error, isFault }),
  };
  let moved: Connection | undefined;
  const count = (): void => {
    transport.track(moved ?? labelled(socket), 'dialled');
    list.countFallback(failures, moved?.type ?? POSIX_TYPE);
  };
  socket.off('connect', counts.get(socket) ?? count).prependOnceListener('connect', count);
  counts.set(socket, count);
  if (driver.dialer.isPlain({ ...peer, list: fromList })) return undefined;
  return async (request) => {
    const outcome = await driver.dialer.tryToMove({ ...request, list: fromList }, faster, options);
    if (outcome && !('tcp' in outcome)) moved = outcome;
    return outcome;
  };
}

/** For each socket, what counts its latest attempt. */
const counts = new WeakMap<Socket, () => void>();
