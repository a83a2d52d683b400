import dns, { type LookupAddress } from 'node:dns';
import net, { type LookupFunction, Socket, type SocketConstructorOpts, type TcpNetConnectOpts } from 'node:net';
import type { Transport } from '@verbline/core';
import { adopt, type StreamHandle } from '@verbline/core/net';
import { checkTransport } from './check-transport.js';
import { DialHandle } from './dial-handle.js';

export type SocketOptions = Omit<SocketConstructorOpts, 'fd'> &
  Pick<TcpNetConnectOpts, 'onread' | 'noDelay' | 'keepAlive' | 'keepAliveInitialDelay'>;

/** The method with which Node gives a socket, plain or TLS, a new handle for its next address. */
export const REINITIALIZE_HANDLE = Object.getOwnPropertySymbols(Socket.prototype).find(
  ({ description }) => description === 'kReinitializeHandle',
) as symbol;

/** Gives a `net.Socket` that is not yet connected, and whose `connect` dials through `transport`. */
export function createSocket(transport: Transport, options?: SocketOptions): Socket {
  checkTransport(transport);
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
    const isNew = socket.destroyed || !('_handle' in socket && socket._handle);
    if (target.path || !isNew) return Reflect.apply(Socket.prototype.connect, socket, args);
    const handle = createHandle();
    setHandle(socket, handle);
    const lookup = filterLookup(target.lookup, (addresses) => takeFirst(socket, handle, addresses));
    return Socket.prototype.connect.call(socket, { ...target, lookup } as never, callback as never);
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

export function setHandle(socket: Socket, handle: StreamHandle): void {
  // Node takes the socket for a fresh one, and would forget an `end()` that came before.
  if (socket.destroyed) Object.assign(socket, { _peername: null });
  else Object.assign(socket, { _undestroy() {} });
  Reflect.apply(Reflect.get(socket, REINITIALIZE_HANDLE), socket, [handle]);
  Reflect.deleteProperty(socket, '_undestroy');
  adopt(socket, handle);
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
      callback(error, kept && Array.isArray(found) ? kept : found, family);
    });
}

/** Leaves Node one address, and the handle the others. */
export function takeFirst(socket: Socket, handle: DialHandle, addresses: LookupAddress[]): LookupAddress[] {
  const { blockList } = socket as { blockList?: net.BlockList };
  const allowed = addresses.filter(({ address, family }) => !blockList?.check(address, `ipv${family as 4}`));
  handle.others = allowed.slice(1);
  return (allowed.length > 0 ? allowed : addresses).slice(0, 1);
}
