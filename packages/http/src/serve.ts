import { Server as HttpServer } from 'node:http';
import { Server } from 'node:net';
import type { Connection, Listener, ListenOptions, Transport } from '@verbline/core';
import { checkObject, invalidArgument } from '@verbline/core/internal';
import { asSocket } from './as-socket.js';
import { checkTransport } from './check-transport.js';

/** The members of `net.Server` on which `listening`, `address()`, `close()` and `getConnections()` rest. */
interface ServerState {
  allowHalfOpen: boolean;
  _handle: { close(...args: unknown[]): void } | null;
  _connections: number;
  _emitCloseIfDrained(): void;
}

/**
 * Does for a `node:http`, `https`, `http2`, `tls` or `net` server what its own `listen` does, on any transport. The
 * server emits `listening`, and its `close()` stops the listener and waits for the connections. A server that listens
 * already, here or on TCP, takes this listener as well.
 */
export async function serve(server: Server, transport: Transport, options: ListenOptions = {}): Promise<Listener> {
  if (!(server instanceof Server)) {
    throw invalidArgument('server', 'a Node server, such as http.createServer(app) or fastify.server', server);
  }
  checkTransport(transport);
  checkObject("serve's options", options, 'an object such as { host, port }');
  const state = server as unknown as ServerState;
  const listener = await transport.listen({ allowHalfOpen: state.allowHalfOpen, ...options });
  listener.on('error', (error) => server.emit('error', error));
  if (state._handle) closeTogether(state._handle, listener);
  else {
    state._handle = handleOf(listener);
    // Starts the header and request timeouts, and the list of idle connections.
    server.emit('listening');
  }
  return listener.on('connection', (connection) => admit(server, connection));
}

function handleOf(listener: Listener) {
  return {
    getsockname(out: object): number {
      Object.assign(out, listener.address());
      return 0;
    },
    close: () => void listener.close(),
    ref: () => listener.ref(),
    unref: () => listener.unref(),
  };
}

function closeTogether(handle: NonNullable<ServerState['_handle']>, listener: Listener): void {
  const close = handle.close.bind(handle);
  handle.close = (...args) => {
    void listener.close();
    close(...args);
  };
}

function admit(server: Server, connection: Connection): void {
  const state = server as unknown as ServerState;
  if (server.maxConnections && state._connections >= server.maxConnections) {
    const { localAddress, localPort, localFamily, remoteAddress, remotePort, remoteFamily } = connection;
    connection.on('error', () => {}).destroy();
    server.emit('drop', { localAddress, localPort, localFamily, remoteAddress, remotePort, remoteFamily });
    return;
  }
  state._connections++;
  connection.once('close', () => {
    state._connections--;
    state._emitCloseIfDrained();
  });
  // Plain HTTP needs no wrapper, and is faster without one. An HTTPS server is no instance of this class.
  server.emit('connection', server instanceof HttpServer ? connection : asSocket(connection));
}
