import { once } from 'node:events';
import { readSync } from 'node:fs';
import {
  type AddressInfo,
  createServer,
  type ListenOptions,
  type NetConnectOpts,
  Server,
  type ServerOpts,
  Socket,
} from 'node:net';
import { constants } from 'node:os';
import type { Connection } from '../api/contract.js';
import type { ConnectionStats } from '../api/stats.js';
import type { Acceptor, ConnectRequest, ListenRequest } from '../backend/backend.js';
import { diagnostic } from '../util/diagnostics.js';
import { errorCode } from '../util/errors.js';
import { symbolOf } from '../util/node-internals.js';

export const POSIX_TYPE = 'async+posix';

const publishAcceptError = diagnostic<{ error: Error }>('listener:accept-error', ({ error }) => error.message);

/** An option of `listen`, and a mark on a dialling handle, that tells `verbline/register` to leave it alone. */
export const UNROUTED: unique symbol = Symbol.for('verbline.unrouted');

export interface TcpOptions {
  noDelay: boolean;
  onBound?: () => void;
}

/** -1 if it has none. */
export function descriptorOf(socket: Socket): number {
  return (socket as { _handle?: { fd: number } })._handle?.fd ?? -1;
}

/** At a socket's end. libuv takes a hang-up that follows a short read for a clean end, though it may be a reset. */
export function unreportedError(socket: Socket): Error | undefined {
  const fd = descriptorOf(socket);
  try {
    if (fd >= 0) readSync(fd, Buffer.alloc(1));
    return undefined;
  } catch (error) {
    return Object.assign(error as Error, { message: `read ${errorCode(error)}` });
  }
}

// As they were before any library that traces or mocks a program's sockets, which these are not.
const { connect } = Socket.prototype;
const { listen } = Server.prototype;

/** For a server of our own. With no host it binds at once. */
export function listenUnrouted(server: Server, options: ListenOptions): Server {
  return Reflect.apply(listen, server, [{ exclusive: true, ...options, [UNROUTED]: true }]);
}

type Handle = { [UNROUTED]?: true } & Record<'connect' | 'connect6', (...args: unknown[]) => number>;

/** A `PerformanceObserver` of `net` would count it beside the program's own socket. */
function hideFromObservers(this: Socket): void {
  const entry = symbolOf(this, 'kPerfHooksNetConnectContext');
  if (entry) Reflect.set(this, entry, undefined);
}

/** A `host` must be an IP address. `onBound` is called between `bind` and `connect`, and may throw a system error. */
export function connectUnrouted(options: NetConnectOpts, onBound?: () => void): Socket {
  const socket: Socket = Reflect.apply(connect, new Socket(options), [options]);
  const { _handle: handle } = socket as Socket & { _handle: Handle };
  handle[UNROUTED] = true;
  socket.once('connect', hideFromObservers);
  for (const method of onBound ? (['connect', 'connect6'] as const) : []) {
    handle[method] = (...args) => {
      try {
        onBound?.();
      } catch (error) {
        return -constants.errno[errorCode(error) as 'EINVAL'] || -constants.errno.EINVAL;
      }
      return Reflect.apply(Object.getPrototypeOf(handle)[method], handle, args);
    };
  }
  return socket;
}

/** The socket reads nothing until it is asked to, so that its handle can still be given to another. */
export async function dialTcp({ signal, ...request }: ConnectRequest, options: TcpOptions): Promise<Socket> {
  const { host, port, localAddress, localPort, allowHalfOpen } = request;
  const given = { host, port, localAddress, localPort, allowHalfOpen, noDelay: options.noDelay };
  const socket = connectUnrouted(given, options.onBound);
  // Node starts to read after `connect`, unless the socket is paused.
  socket.isPaused = () => {
    socket.isPaused = Socket.prototype.isPaused;
    return true;
  };
  try {
    await once(socket, 'connect', { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

function stats(this: Socket): ConnectionStats {
  return { type: POSIX_TYPE, bytesRead: this.bytesRead, bytesWritten: this.bytesWritten };
}

/** libuv refuses a reset while it shuts a socket down, and Node then never closes the socket and spins at exit. */
function resetAndDestroy(this: Socket): Socket {
  const isShuttingDown = this.writableEnded && this.writableLength === 0 && !this.writableFinished;
  return isShuttingDown ? this.destroy() : Socket.prototype.resetAndDestroy.call(this);
}

function push(this: Socket, chunk: Buffer | null): boolean {
  const error = chunk === null && unreportedError(this);
  if (!error) return Socket.prototype.push.call(this, chunk);
  this.destroy(error);
  return false;
}

/** Adds the members of a connection, and changes nothing of what the socket does. */
export function labelled(socket: Socket): Connection {
  return Object.assign(socket, { type: POSIX_TYPE, stats }) as Connection;
}

/** The socket itself is the connection, so no byte is copied. It starts to read. */
export function asConnection(socket: Socket): Connection {
  Object.assign(socket, { resetAndDestroy, push, readableFlowing: null }).read(0);
  return labelled(socket);
}

export async function listenTcp(
  { host, port, allowHalfOpen, exclusive = true }: Pick<ListenRequest, 'host' | 'port' | 'allowHalfOpen' | 'exclusive'>,
  { backlog, ...options }: TcpOptions & ServerOpts & { backlog: number | undefined },
  onSocket: (socket: Socket) => void,
): Promise<Acceptor> {
  const server = createServer({ allowHalfOpen, ...options }, onSocket);
  const listening = once(server, 'listening');
  // Through `once`, a worker would have the primary emit `listening`, though this may be one part of a server.
  server.once = () => server;
  listenUnrouted(server, { host, port, backlog, exclusive });
  await listening;
  Reflect.deleteProperty(server, 'once');
  // A failed accept costs one newcomer; the server goes on listening.
  server.on('error', (error) => publishAcceptError({ error }));
  return {
    address: server.address() as AddressInfo,
    ref: () => server.ref(),
    unref: () => server.unref(),
    // The port is free at once. The callback of `close` would wait for the accepted connections.
    close: async () => void server.close(),
  };
}
