import { once } from 'node:events';
import { readSync } from 'node:fs';
import {
  type AddressInfo,
  connect,
  createServer,
  type ListenOptions,
  type NetConnectOpts,
  type ServerOpts,
  type Socket,
} from 'node:net';
import type { Acceptor, ConnectRequest, ListenRequest } from '../backend/backend.js';
import { diagnostic } from '../util/diagnostics.js';
import { errorCode } from '../util/errors.js';

const publishAcceptError = diagnostic<{ error: Error }>('listener:accept-error', ({ error }) => error.message);

/** An option of `connect` and `listen` that tells `verbline/register` to leave the call alone. */
export const UNROUTED: unique symbol = Symbol.for('verbline.unrouted');

export interface TcpOptions {
  noDelay: boolean;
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

export async function dialTcp({ signal, ...request }: ConnectRequest, { noDelay }: TcpOptions): Promise<Socket> {
  const socket = connect({ ...request, noDelay, [UNROUTED]: true } as NetConnectOpts);
  try {
    await once(socket, 'connect', { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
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
  server.listen({ host, port, backlog, exclusive, [UNROUTED]: true } as ListenOptions);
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
