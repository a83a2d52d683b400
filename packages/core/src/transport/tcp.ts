import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { Acceptor, ConnectRequest, ListenRequest } from '../backend/backend.js';
import { diagnostic } from '../util/diagnostics.js';

const publishAcceptError = diagnostic<{ error: Error }>('listener:accept-error', ({ error }) => error.message);

export interface TcpOptions {
  noDelay: boolean;
}

export async function dialTcp({ signal, ...request }: ConnectRequest, { noDelay }: TcpOptions): Promise<Socket> {
  const socket = connect({ ...request, noDelay });
  try {
    await once(socket, 'connect', { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

export async function listenTcp(
  { host, port, allowHalfOpen }: Pick<ListenRequest, 'host' | 'port' | 'allowHalfOpen'>,
  { noDelay, backlog }: TcpOptions & { backlog: number },
  onSocket: (socket: Socket) => void,
): Promise<Acceptor> {
  const server = createServer({ allowHalfOpen, noDelay }, onSocket);
  // Exclusive, so that a `cluster` worker owns its port on every backend alike.
  await once(server.listen({ host, port, backlog, exclusive: true }), 'listening');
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
