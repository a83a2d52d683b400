import { channel } from 'node:diagnostics_channel';
import { Server, Socket } from 'node:net';
import type { Connection, Listener, ListenOptions, Transport } from '@verbline/core/api/contract';
import { wrapConnection } from '@verbline/core/socket/net-socket';
import { familyOf } from '@verbline/core/util/address';
import { checkObject, invalidArgument } from '@verbline/core/util/arguments';
import { checkTransport } from './checks.js';
import { ServerHandle, type ServerInternals } from './server-handle.js';

const acceptedSockets = channel('net.server.socket');
/** From Node 21 on, a `maxConnections` of 0 admits nobody. */
const ZERO_IS_A_LIMIT = Number.parseInt(process.versions.node, 10) > 20;

export function checkServer(server: Server): ServerInternals {
  if (server instanceof Server) return server as ServerInternals;
  throw invalidArgument('server', 'a Node server, such as http.createServer(app) or fastify.server', server);
}

/**
 * Does for a `node:http`, `https`, `http2`, `tls` or `net` server what its own `listen` does, on any transport. The
 * server emits `listening`, and its `close()` stops the listener and waits for the connections. A server that listens
 * already, here or on TCP, takes this listener as well.
 */
export async function serve(server: Server, transport: Transport, options: ListenOptions = {}): Promise<Listener> {
  const state = checkServer(server);
  checkTransport(transport);
  checkObject("serve's options", options, 'an object such as { host, port }');
  const listener = await transport.listen({ allowHalfOpen: state.allowHalfOpen, ...options });
  if (state._handle) closeTogether(state._handle, listener);
  else {
    const handle = new ServerHandle(state, listener.address());
    state._handle = handle;
    handle.add(listener);
    // Starts the header and request timeouts, and the list of idle connections.
    server.emit('listening');
    if (!(options.exclusive ?? !Number(options.port))) await handle.joinCluster();
  }
  return acceptFrom(state, listener);
}

export function closeTogether(handle: { close(...args: unknown[]): void }, listener: { close(): unknown }): void {
  const close = handle.close.bind(handle);
  handle.close = (...args) => {
    void listener.close();
    close(...args);
  };
}

export function acceptFrom(server: ServerInternals, listener: Listener): Listener {
  listener.on('error', (error) => server.emit('error', error));
  return listener.on('connection', (connection) => accept(server, connection));
}

/** Does what Node does with a connection that it has accepted for `server`. */
export function accept(server: ServerInternals, connection: Connection): void {
  const { localAddress, localPort, localFamily, remoteAddress = '', remotePort, remoteFamily } = connection;
  const most = ZERO_IS_A_LIMIT ? server.maxConnections : server.maxConnections || undefined;
  const isFull = server._connections >= (most ?? Infinity);
  if (isFull || server.blockList?.check(remoteAddress, familyOf(remoteAddress))) {
    connection.on('error', () => {}).destroy();
    if (isFull) server.emit('drop', { localAddress, localPort, localFamily, remoteAddress, remotePort, remoteFamily });
    return;
  }
  server._connections++;
  const { highWaterMark, pauseOnConnect: pauseOnCreate } = server;
  // Node counts a socket off its `_server`, which for one of TCP's is the listener's own.
  const socket: Socket =
    connection instanceof Socket
      ? connection.once('close', () => --server._connections === 0 && server._emitCloseIfDrained())
      : Object.assign(wrapConnection(connection, { highWaterMark, pauseOnCreate }), { _server: server });
  if (pauseOnCreate) socket.pause();
  if (server.noDelay) socket.setNoDelay(true);
  if (server.keepAlive) socket.setKeepAlive(true, server.keepAliveInitialDelay * 1000);
  server.emit('connection', Object.assign(socket, { server }));
  if (socket !== (connection as unknown) && acceptedSockets.hasSubscribers) acceptedSockets.publish({ socket });
}
