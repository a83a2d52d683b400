// Gives a socket that has not connected another handle, by the means with which Node itself goes on to a name's next address.
import type { Socket } from 'node:net';
import { adopt, tlsAbove } from '@verbline/core/socket/net-socket';
import { StreamHandle } from '@verbline/core/socket/stream-handle';
import { symbolOf } from '@verbline/core/util/node-internals';
import { REINITIALIZE_HANDLE } from './checks.js';

/** Node's handle for TCP, as far as it is used here. */
export interface TcpHandle {
  reading: boolean;
  connect(request: ConnectWrap, address: string, port: number): number;
  connect6(request: ConnectWrap, address: string, port: number): number;
  close(callback?: () => void): void;
  getsockname(out: object): number;
  getpeername(out: object): number;
  unref(): void;
  hasRef(): boolean;
}

export interface ConnectWrap {
  localAddress?: string;
  localPort?: number;
  oncomplete?(status: number, handle: unknown, request: ConnectWrap, readable: boolean, writable: boolean): void;
}

/** The members of a socket, plain or TLS, that concern its handle. */
interface HandleOwner {
  _handle:
    | (TcpHandle & {
        /** Under TLS: the handle beneath, and its own socket if it has one. */
        _parent?: TcpHandle;
        _parentWrap?: Socket | null;
        enableSessionCallbacks(): void;
        enableKeylogCallback(): void;
      })
    | null;
  ssl?: unknown;
}

/** The handle that does a socket's I/O. */
export function handleOf(socket: Socket): TcpHandle | null {
  const { _handle: handle } = socket as Socket & HandleOwner;
  return handle?._parent ?? handle;
}

/** Takes the handle from a socket that has read nothing, and leaves it open. */
export function takeHandle(socket: Socket): TcpHandle {
  const handle = handleOf(socket) as TcpHandle;
  Object.assign(socket, { _handle: null }).destroy();
  return handle;
}

export function setHandle(socket: Socket, handle: StreamHandle | TcpHandle): void {
  if (handleOf(socket)?.hasRef() === false) handle.unref();
  // An HTTP/2 session checks the handle that it finds, and reads from the one that is there on `connect`.
  // The key under which it marks the socket differs between releases of Node.
  const isSession = (key: string | symbol): boolean =>
    Reflect.get(socket, key)?.constructor?.name === 'ClientHttp2Session';
  if (handle instanceof StreamHandle) handle.isNative = Reflect.ownKeys(socket).some(isSession);
  replaceHandle(socket, handle);
  if (handle instanceof StreamHandle) adopt(socket, handle);
  for (let below = socket, above = tlsAbove.get(below); above?.destroyed === false; above = tlsAbove.get(below)) {
    const { _handle: beneath, ssl } = below as Socket & HandleOwner;
    Object.assign(replaceHandle(above, beneath as object), { _parentWrap: below });
    if (ssl) Object.assign(below, { ssl });
    below = above;
  }
}

function replaceHandle(socket: Socket, handle: object): object {
  // Node takes the socket for a fresh one: it would forget an `end()`, ask `onread` for a buffer, and log TLS keys twice.
  const nextBuffer = symbolOf(socket, 'kBufferGen') ?? 'kBufferGen';
  const [generate, keyLoggers] = [Reflect.get(socket, nextBuffer), socket.listenerCount('keylog')];
  const { _undestroy } = socket as Socket & { _undestroy: unknown };
  Object.assign(socket, { _undestroy() {}, [nextBuffer]: null });
  Reflect.apply(Reflect.get(socket, REINITIALIZE_HANDLE), socket, [handle]);
  // Deleting a member would make V8 keep the socket as a dictionary, which slows all of Node's work on it.
  Object.assign(socket, { _undestroy, [nextBuffer]: generate });
  for (const logger of socket.listeners('keylog').slice(keyLoggers)) socket.off('keylog', logger as () => void);
  const owner = socket as Socket & HandleOwner;
  if (owner._handle?._parent) {
    // What Node's TLS loses with a handle.
    owner.ssl = owner._handle;
    if (socket.listenerCount('session') > 0) owner._handle.enableSessionCallbacks();
    if (socket.listenerCount('keylog') > 0) owner._handle.enableKeylogCallback();
  }
  return owner._handle as object;
}
