import { channel } from 'node:diagnostics_channel';
import { type AddressInfo, type BlockList, Server, Socket } from 'node:net';
import type { Connection, Listener, ListenOptions, Transport } from '@verbline/core';
import {
  announceListening,
  checkObject,
  invalidArgument,
  isClusterWorker,
  joinCluster,
  setImmediate,
} from '@verbline/core/lean';
import { wrapConnection } from '@verbline/core/net';
import { checkTransport } from './check-transport.js';

/** The members of `net.Server` that hold its options, and on which `address()` and `close()` rest. */
export interface ServerInternals extends Server {
  allowHalfOpen: boolean;
  pauseOnConnect: boolean;
  noDelay: boolean;
  keepAlive: boolean;
  /** Seconds. */
  keepAliveInitialDelay: number;
  highWaterMark: number;
  blockList?: BlockList;
  _handle: Pick<ServerHandle, 'close' | 'ref' | 'unref'> | null;
  _unref: boolean;
  _connections: number;
  _emitCloseIfDrained(): void;
}

/** What listens for a server: a transport's listener, or a TCP server. */
type Part = { close(): unknown; ref?(): unknown; unref?(): unknown };

const acceptedSockets = channel('net.server.socket');

/** The `_handle` of a `net.Server`, over any number of listeners. */
export class ServerHandle {
  address: AddressInfo;
  readonly #server: ServerInternals;
  readonly #parts: Part[] = [];

  constructor(server: ServerInternals, address: AddressInfo) {
    this.#server = server;
    this.address = address;
  }

  add(part: Part): void {
    if (this.#server._handle !== this) return void part.close();
    this.#parts.push(part);
    if (this.#server._unref) part.unref?.();
  }

  /** In a worker: lets `worker.disconnect()` close the server, and has the primary emit `listening`. */
  async joinCluster(): Promise<void> {
    if (!(await isClusterWorker())) return;
    this.add({ close: await joinCluster(`server ${this.address.address} ${this.address.port}`, this.#server) });
    if (this.#server._handle === this) setImmediate(announceListening, this.address);
  }

  listen(): number {
    return 0;
  }

  getsockname(out: object): number {
    Object.assign(out, this.address);
    return 0;
  }

  close(): void {
    for (const part of this.#parts.splice(0)) part.close();
  }

  ref(): void {
    for (const part of this.#parts) part.ref?.();
  }

  unref(): void {
    for (const part of this.#parts) part.unref?.();
  }
}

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

function closeTogether(handle: { close(...args: unknown[]): void }, listener: Listener): void {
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
export function accept(server: ServerInternals, connection: Connection | Socket): void {
  const { localAddress, localPort, localFamily, remoteAddress = '', remotePort, remoteFamily } = connection;
  const isFull = server.maxConnections && server._connections >= server.maxConnections;
  if (isFull || server.blockList?.check(remoteAddress, remoteFamily === 'IPv6' ? 'ipv6' : 'ipv4')) {
    connection.on('error', () => {}).destroy();
    if (isFull) server.emit('drop', { localAddress, localPort, localFamily, remoteAddress, remotePort, remoteFamily });
    return;
  }
  server._connections++;
  connection.once('close', () => {
    server._connections--;
    server._emitCloseIfDrained();
  });
  const { highWaterMark, pauseOnConnect: pauseOnCreate } = server;
  const socket =
    connection instanceof Socket ? connection : wrapConnection(connection, { highWaterMark, pauseOnCreate });
  if (pauseOnCreate) socket.pause();
  if (server.noDelay) socket.setNoDelay(true);
  if (server.keepAlive) socket.setKeepAlive(true, server.keepAliveInitialDelay * 1000);
  server.emit('connection', Object.assign(socket, { server }));
  if (socket !== (connection as unknown) && acceptedSockets.hasSubscribers) acceptedSockets.publish({ socket });
}
