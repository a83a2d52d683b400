// Puts the route table in front of node:net. TLS, HTTP, fetch and the libraries above them all come through here.
import { isIP, type ListenOptions, Server, Socket, type TcpNetConnectOpts } from 'node:net';
import { TLSSocket } from 'node:tls';
import { UNROUTED } from '@verbline/core/lean';
import { listenThrough, portToListenOn } from './attach.js';
import { DialHandle } from './dial-handle.js';
import { acceptsForWorkers } from './primary.js';
import type { RouteTable } from './route-table.js';
import { canTakeHandle, filterLookup, parseArguments, setHandle, takeFirst } from './socket.js';

/** Sockets whose host is being resolved, each with the TLS socket that has been put over it meanwhile. */
const resolving = new WeakMap<Socket, TLSSocket | undefined>();

export function intercept(routes: RouteTable): void {
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
    return Reflect.apply(connect, this, routeDial(routes, this, args));
  };

  const { listen } = Server.prototype;
  Server.prototype.listen = function (this: Server, ...args: unknown[]) {
    const [options] = parseArguments<ListenOptions>(args);
    const port = UNROUTED in options || acceptsForWorkers(this) ? undefined : portToListenOn(options);
    if (port !== undefined && routes.hasPort(port))
      return listenThrough(this, listen, args, (to) => routes.bindings(to));
    if (port !== undefined) routes.pass('listen', String(options.host ?? '::'), port);
    return Reflect.apply(listen, this, args);
  };

  const tls = TLSSocket.prototype as unknown as { _wrapHandle(socket: Socket, ...rest: unknown[]): unknown };
  const { _wrapHandle: wrapHandle } = tls;
  tls._wrapHandle = function (this: TLSSocket, socket, ...rest) {
    if (resolving.has(socket)) resolving.set(socket, this);
    return wrapHandle.call(this, socket, ...rest);
  };
}

/** Readies the socket for its route, and gives the arguments for Node's `connect`. */
function routeDial(routes: RouteTable, socket: Socket, args: unknown[]): unknown[] {
  const [options, callback] = parseArguments<TcpNetConnectOpts>(args);
  const [host, port] = [options.host || 'localhost', Number(options.port)];
  if (options.path || UNROUTED in options || typeof host !== 'string' || !canTakeHandle(socket)) return args;
  if (!routes.hasPort(port)) routes.pass('connect', host, port);
  else if (isIP(host)) {
    const transport = routes.choose('connect', host, port);
    if (transport) setHandle(socket, new DialHandle(transport));
  } else {
    resolving.set(socket, undefined);
    const lookup = filterLookup(options.lookup, (addresses) => {
      const above = resolving.get(socket);
      resolving.delete(socket);
      const first = addresses.find(({ address }) => routes.find(address, port)) ?? addresses[0];
      const transport = routes.choose('connect', first?.address as string, port);
      if (!transport || !socket.connecting) return addresses;
      const handle = new DialHandle(transport);
      setHandle(socket, handle, above);
      // Trying the name's other addresses would be a fallback that nobody asked for.
      const routed = addresses.filter(({ address }) => routes.find(address, port)?.transport === transport);
      return takeFirst(socket, handle, routed);
    });
    return [{ ...options, lookup }, callback];
  }
  return args;
}
