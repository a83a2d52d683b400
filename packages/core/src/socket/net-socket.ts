import { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { Connection } from '../api/contract.js';
import type { HeldCallbacks, WriteCallback } from './held-callbacks.js';
import { StreamHandle } from './stream-handle.js';

type Chunk = { chunk: Buffer | string; encoding: BufferEncoding };

/** The members of `net.Socket` that Node does not document and this file uses. */
export interface SocketInternals extends Socket {
  _handle: object | null;
  _pendingData: unknown;
  _writableState?: { writecb: WriteCallback | null };
  writableBuffer?: { callback: WriteCallback }[];
  _writeGeneric(isVector: boolean, data: unknown, encoding: BufferEncoding, callback: WriteCallback): void;
  _unrefTimer(): void;
  _onTimeout(): void;
  _reset(): void;
}

const base = Socket.prototype as SocketInternals;

/** The TLS socket that has taken a socket's handle over. */
export const tlsAbove = new WeakMap<Socket, Socket>();
/** The TLS socket that dials with a handle of its own. */
export const tlsOver = new WeakMap<object, Socket>();

let isWatchingTls = false;

/** Nothing else tells a handle which TLS socket has been put over it. */
export function watchTls(): void {
  if (isWatchingTls) return;
  isWatchingTls = true;
  const tls = TLSSocket.prototype as unknown as {
    _wrapHandle(socket: unknown, ...rest: unknown[]): { _parent: object };
  };
  const { _wrapHandle: wrapHandle } = tls;
  tls._wrapHandle = function (this: TLSSocket, socket, ...rest) {
    if (socket instanceof Socket) {
      const { _handle: handle } = socket as SocketInternals;
      if (handle instanceof StreamHandle) holdCallbacks(this, handle.pipe?.held);
      else if (!handle || socket.connecting) tlsAbove.set(socket, this);
    }
    const wrapped = wrapHandle.call(this, socket, ...rest);
    if (!socket) tlsOver.set(wrapped._parent, this);
    return wrapped;
  };
}

/** For the writes that the socket has been given so far, and for all later ones. */
function holdCallbacks(socket: Socket, held: HeldCallbacks | undefined): void {
  if (!held) return;
  const { _writableState: state, writableBuffer } = socket as SocketInternals;
  // A TLS socket wraps its handle before it has a stream's state.
  if (state?.writecb) state.writecb = held.wrap(state.writecb);
  for (const entry of writableBuffer ?? []) entry.callback = held.wrap(entry.callback);
  const write = socket.write as (chunk: unknown, encoding: unknown, callback: unknown) => boolean;
  socket.write = (chunk: unknown, encoding?: unknown, callback?: unknown) =>
    typeof encoding === 'function'
      ? write.call(socket, chunk, undefined, held.wrap(encoding as WriteCallback))
      : write.call(
          socket,
          chunk,
          encoding,
          typeof callback === 'function' ? held.wrap(callback as WriteCallback) : callback,
        );
}

function connectionOf({ _handle: handle }: SocketInternals): Connection | undefined {
  return handle instanceof StreamHandle ? handle.connection : undefined;
}

function buffersOf(chunks: Chunk[]): Buffer[] {
  const buffers: Buffer[] = [];
  for (let index = 0; index < chunks.length; index++) {
    const { chunk, encoding } = chunks[index] as Chunk;
    // HTTP ends each response with an empty string.
    if (chunk !== '' || index === 0) buffers.push(typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk);
  }
  return buffers;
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
    const handle = this._handle;
    if (!(handle instanceof StreamHandle) || !handle.connection || this.connecting) {
      return base._writeGeneric.call(this, isVector, data, encoding, callback);
    }
    const { connection } = handle;
    this._pendingData = null;
    this._unrefTimer();
    if (!connection.writable) return callback(handle.writeError());
    const buffers = isVector
      ? buffersOf(data as Chunk[])
      : [typeof data === 'string' ? Buffer.from(data, encoding) : (data as Buffer)];
    const isTaken = handle.send(buffers, (error) => {
      connection.setTimeout(0);
      if (!this.destroyed) this._unrefTimer();
      callback(error);
    });
    if (isTaken) callback();
    else if (this.timeout) timeWrite(this, connection);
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
  if ((socket as SocketInternals)._handle !== handle) return;
  // A library's own hooks stay, and reach the handle through Node's methods.
  Object.assign(socket, Object.fromEntries(Object.entries(overrides).filter(([name]) => !Object.hasOwn(socket, name))));
}

/** Connects the handle, and gives its socket the two members that a connection has and a `net.Socket` lacks. */
export function attachConnection(handle: StreamHandle, connection: Connection): void {
  handle.attach(connection);
  holdCallbacks(tlsAbove.get(handle.socket) ?? handle.socket, handle.pipe?.held);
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
  watchTls();
  const handle = new StreamHandle();
  const socket = new Socket({ allowHalfOpen: connection.allowHalfOpen, ...options, handle } as object);
  adopt(socket, handle);
  attachConnection(handle, connection);
  return socket;
}
