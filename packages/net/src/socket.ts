import { Socket, type SocketConstructorOpts, type TcpNetConnectOpts } from 'node:net';
import type { Transport } from '@verbline/core/api/contract';
import { watchTls } from '@verbline/core/socket/net-socket';
import { checkTransport } from './checks.js';
import { dialerOf, dialThrough, lookUpFor } from './dial.js';
import { handleOf, type TcpHandle } from './handles.js';

export type SocketOptions = Omit<SocketConstructorOpts, 'fd'> &
  Pick<TcpNetConnectOpts, 'onread' | 'noDelay' | 'keepAlive' | 'keepAliveInitialDelay'>;

/** Gives a `net.Socket` that is not yet connected, and whose `connect` dials through `transport`. */
export function createSocket(transport: Transport, options?: SocketOptions): Socket {
  checkTransport(transport);
  return socketOver(transport, options);
}

/** As `net.connect`. `dialTimeout` is in milliseconds. */
export function connect(
  transport: Transport,
  options: TcpNetConnectOpts & SocketOptions,
  dialTimeout?: number,
): Socket {
  const socket = socketOver(transport, options, dialTimeout);
  return (options.timeout ? socket.setTimeout(options.timeout) : socket).connect(options);
}

function socketOver(transport: Transport, options: SocketOptions | undefined, timeout?: number): Socket {
  watchTls();
  const socket = new Socket(options);
  const connect: TcpHandle['connect'] = (wrap, host, port) =>
    dialThrough(socket, wrap, { host, port }, dialerOf(socket, transport, timeout));
  socket.connect = (...args: unknown[]) => {
    const [target, callback] = parseArguments<TcpNetConnectOpts>(args);
    if (target.path) return Reflect.apply(Socket.prototype.connect, socket, args);
    const lookup = lookUpFor(socket, target.lookup, (addresses) => addresses);
    // Node makes the handle in this call, and a `lookup` that answers at once has it dialled there too.
    const later: typeof lookup = (...given) => process.nextTick(lookup, ...given);
    Socket.prototype.connect.call(
      socket,
      { ...target, lookup: lookup === target.lookup ? lookup : later } as never,
      callback as never,
    );
    Object.assign(handleOf(socket) ?? {}, { connect, connect6: connect });
    return socket;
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
