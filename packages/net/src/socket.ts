import dns, { type LookupAddress } from 'node:dns';
import net, { type LookupFunction, Socket, type SocketConstructorOpts, type TcpNetConnectOpts } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { Transport } from '@verbline/core';
import { UNROUTED } from '@verbline/core/lean';
import { adopt, type StreamHandle } from '@verbline/core/net';
import { checkNode, REINITIALIZE_HANDLE } from './check-node.js';
import { checkTransport } from './check-transport.js';
import { DialHandle } from './dial-handle.js';

export type SocketOptions = Omit<SocketConstructorOpts, 'fd'> &
  Pick<TcpNetConnectOpts, 'onread' | 'noDelay' | 'keepAlive' | 'keepAliveInitialDelay'>;

/** Gives a `net.Socket` that is not yet connected, and whose `connect` dials through `transport`. */
export function createSocket(transport: Transport, options?: SocketOptions): Socket {
  checkTransport(transport);
  checkNode();
  return socketOver(() => new DialHandle(transport), options);
}

/** As `net.connect`. `dialTimeout` is in milliseconds. */
export function connect(
  transport: Transport,
  options: TcpNetConnectOpts & SocketOptions,
  dialTimeout?: number,
): Socket {
  const socket = socketOver(() => new DialHandle(transport, dialTimeout), options);
  return (options.timeout ? socket.setTimeout(options.timeout) : socket).connect(options);
}

function socketOver(createHandle: () => DialHandle, options: SocketOptions | undefined): Socket {
  const socket = new Socket(options);
  socket.connect = (...args: unknown[]) => {
    const [target, callback] = parseArguments<TcpNetConnectOpts>(args);
    if (target.path || !canTakeHandle(socket)) return Reflect.apply(Socket.prototype.connect, socket, args);
    const handle = createHandle();
    setHandle(socket, handle);
    const lookup = filterLookup(target.lookup, (addresses) => takeFirst(socket, handle, addresses));
    return Socket.prototype.connect.call(socket, { ...target, lookup, [UNROUTED]: true } as never, callback as never);
  };
  return socket;
}

/** The options and the callback in any form of the arguments of `connect` or `listen`. */
export function parseArguments<Options>(args: unknown[]): [Options & { path?: string }, (() => void) | null] {
  // `net.connect` passes on what it has parsed.
  if (Array.isArray(args[0])) return args[0] as never;
  const [first, second] = args;
  const callback = typeof args.at(-1) === 'function' ? (args.at(-1) as () => void) : null;
  if (typeof first === 'object' && first !== null) return [first as never, callback];
  if (typeof first === 'string' && !(Number(first) >= 0)) return [{ path: first } as never, callback];
  const port = typeof first === 'function' ? undefined : first;
  return [{ port, ...(typeof second === 'string' && { host: second }) } as never, callback];
}

/** The members of a socket, plain or TLS, that concern its handle. */
interface HandleOwner {
  _handle: {
    /** Under TLS: the handle beneath, and its own socket if it has one. */
    _parent?: HandleOwner['_handle'];
    _parentWrap?: Socket | null;
    hasRef?(): boolean;
    enableSessionCallbacks(): void;
    enableKeylogCallback(): void;
  } | null;
  ssl?: unknown;
}

/** Whether `connect` would begin a new connection. A TLS socket has a handle from the start. */
export function canTakeHandle(socket: Socket): boolean {
  const { _handle: handle } = socket as Socket & HandleOwner;
  return handle?._parent ? !handle._parentWrap && !socket.remoteAddress : !handle || socket.destroyed;
}

/** Gives a socket that has not connected a new handle. `above` is a TLS socket that has taken over its old one. */
export function setHandle(socket: Socket, handle: StreamHandle, above?: TLSSocket): void {
  const { _handle: old } = socket as Socket & HandleOwner;
  if ((old?._parent ?? old)?.hasRef?.() === false && !socket.destroyed) handle.unref();
  // An HTTP/2 session checks the handle that it finds, and reads from the one that is there on `connect`.
  // The key under which it marks the socket differs between releases of Node.
  const hasSession = Reflect.ownKeys(socket).some(
    (key) => Reflect.get(socket, key)?.constructor?.name === 'ClientHttp2Session',
  );
  if (hasSession) handle.isNative = true;
  replaceHandle(socket, handle);
  adopt(socket, handle);
  if (above && !above.destroyed) Object.assign(replaceHandle(above, handle), { _parentWrap: socket });
}

function replaceHandle(socket: Socket, handle: StreamHandle): object {
  // Node takes the socket for a fresh one, and would forget an `end()` that came before.
  Object.assign(socket, socket.destroyed ? { _peername: null } : { _undestroy() {} });
  Reflect.apply(Reflect.get(socket, REINITIALIZE_HANDLE), socket, [handle]);
  Reflect.deleteProperty(socket, '_undestroy');
  const owner = socket as Socket & HandleOwner;
  if (owner._handle?._parent) {
    // What Node's TLS loses with a handle.
    owner.ssl = owner._handle;
    if (socket.listenerCount('session') > 0) owner._handle.enableSessionCallbacks();
    if (socket.listenerCount('keylog') > 0) owner._handle.enableKeylogCallback();
  }
  return owner._handle as object;
}

/** Resolves as `lookup` does, and hands Node what `filter` makes of the addresses. */
export function filterLookup(
  lookup: LookupFunction | undefined,
  filter: (addresses: LookupAddress[]) => LookupAddress[],
): LookupFunction {
  // Node refuses it in its own words.
  if (lookup != null && typeof lookup !== 'function') return lookup;
  return (name, options, callback) =>
    (lookup ?? (dns.lookup as LookupFunction))(name, options, (error, found, family) => {
      const addresses = Array.isArray(found) ? found : [{ address: found, family: family as number }];
      const valid = error ? [] : addresses.filter(({ address }) => net.isIP(address));
      const kept = valid.length > 0 ? filter(valid) : undefined;
      if (!kept?.[0]) callback(error, found, family);
      else if (options.all) callback(null, kept);
      else callback(null, kept[0].address, kept[0].family);
    });
}

/** Leaves Node one address, and the handle the others. */
export function takeFirst(socket: Socket, handle: DialHandle, addresses: LookupAddress[]): LookupAddress[] {
  const { blockList } = socket as { blockList?: net.BlockList };
  const allowed = addresses.filter(({ address, family }) => !blockList?.check(address, `ipv${family as 4}`));
  handle.others = allowed.slice(1);
  return (allowed.length > 0 ? allowed : addresses).slice(0, 1);
}
