import { Socket } from 'node:net';
import type { Connection } from '../api/contract.js';
import { type Chunk, StreamHandle, type WriteCallback } from './stream-handle.js';

/** The members of `net.Socket` that Node does not document and this file uses. */
export interface SocketInternals extends Socket {
  _handle: object | null;
  _pendingData: unknown;
  _writeGeneric(isVector: boolean, data: unknown, encoding: BufferEncoding, callback: WriteCallback): void;
  _unrefTimer(): void;
  _onTimeout(): void;
  _reset(): void;
}

const base = Socket.prototype as SocketInternals;

function connectionOf({ _handle: handle }: SocketInternals): Connection | undefined {
  return handle instanceof StreamHandle ? handle.connection : undefined;
}

/** Only the connection can tell whether a long write is moving, so its idle timer takes over until the write ends. */
function timeWrite(socket: SocketInternals, connection: Connection): void {
  connection
    .removeAllListeners('timeout')
    .setTimeout(socket.timeout ?? 0, () => socket.timeout && socket.emit('timeout'));
}

/** Each falls back on Node's method, since the socket may later connect again with a handle of Node's. */
const overrides: Partial<SocketInternals> & ThisType<SocketInternals> = {
  /** Leaves out the native stream, which would copy every buffer. */
  _writeGeneric(isVector, data, encoding, callback) {
    const connection = connectionOf(this);
    if (!connection || this.connecting) return base._writeGeneric.call(this, isVector, data, encoding, callback);
    this._pendingData = null;
    this._unrefTimer();
    let isLong = false;
    (this._handle as StreamHandle).send(
      isVector ? (data as Chunk[]) : [{ chunk: data as string, encoding }],
      (error) => {
        if (isLong) {
          connection.setTimeout(0);
          if (!this.destroyed) this._unrefTimer();
        }
        callback(error);
      },
    );
    isLong = connection.writableLength > 0;
    if (isLong && this.timeout) timeWrite(this, connection);
  },

  _onTimeout() {
    const connection = connectionOf(this) as Connection & { timeout?: number };
    if (!connection?.writableLength) base._onTimeout.call(this);
    else if (connection.timeout !== this.timeout) timeWrite(this, connection);
  },

  /** Node's refuses any handle but TCP's. */
  resetAndDestroy() {
    if (!(this._handle instanceof StreamHandle)) return base.resetAndDestroy.call(this);
    if (this.connecting) this.once('connect', this._reset);
    else this._reset();
    return this;
  },
};

/** Makes `socket` the owner of a handle that it has been given, directly or beneath TLS. */
export function adopt(socket: Socket, handle: StreamHandle): void {
  handle.socket = socket as SocketInternals;
  if ((socket as SocketInternals)._handle === handle) Object.assign(socket, overrides);
}

/** Connects the handle, and gives its socket the two members that a connection has and a `net.Socket` lacks. */
export function attachConnection(handle: StreamHandle, connection: Connection): void {
  handle.attach(connection);
  Object.assign(handle.socket, { type: connection.type, stats: () => connection.stats() });
}

/**
 * Gives a real `net.Socket` over a connection. TLS and HTTP/2 need one: on a plain stream they lose the addresses, and
 * a close at the wrong moment ends the process. A TCP connection is given back as it is.
 */
export function asSocket(connection: Connection): Socket {
  return connection instanceof Socket ? connection : wrapConnection(connection, {});
}

export function wrapConnection(connection: Connection, options: object): Socket {
  const handle = new StreamHandle();
  const socket = new Socket({ allowHalfOpen: connection.allowHalfOpen, ...options, handle } as object);
  adopt(socket, handle);
  attachConnection(handle, connection);
  return socket;
}
