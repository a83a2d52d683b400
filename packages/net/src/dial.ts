// Stands in for the `connect` of Node's TCP handle, so that all that Node and other libraries do before it stays as it is.
import dns, { type LookupAddress } from 'node:dns';
import { errorMonitor } from 'node:events';
import { type BlockList, isIP, type LookupFunction, type Socket } from 'node:net';
import type { Connection, ConnectRequest, Transport } from '@verbline/core';
import { attachConnection } from '@verbline/core/socket/net-socket';
import { explanationOf, StreamHandle, statusOf } from '@verbline/core/socket/stream-handle';
import { unmapped } from '@verbline/core/util/address';
import { errorCode } from '@verbline/core/util/errors';
import { type ConnectWrap, handleOf, setHandle, type TcpHandle, takeHandle } from './handles.js';

/** Gives a connection, a TCP socket whose handle is to be taken over, or nothing to have Node dial after all. */
export type Dialer = (request: ConnectRequest) => Promise<Connection | { tcp: Socket } | undefined>;

/** The further addresses of a socket's host. The transport tries them, since Node would give up on one that is only slow. */
const others = new WeakMap<Socket, LookupAddress[]>();

export function dialerOf(socket: Socket, transport: Transport, timeout?: number): Dialer {
  return ({ host: address, ...request }) => {
    const rest = others.get(socket) ?? [];
    others.delete(socket);
    const { _host: name } = socket as Socket & { _host: string };
    // A program may vet the addresses as they are announced, and destroy the socket.
    for (const other of rest) socket.emit('lookup', null, other.address, other.family, name);
    const lookup: LookupFunction = (_name, _options, done) => done(null, [{ address, family: isIP(address) }, ...rest]);
    return transport.connect({ ...request, host: rest.length > 0 ? name : unmapped(address), lookup, timeout });
  };
}

/** `dialNatively` is the call that this replaces. */
export function dialThrough(
  socket: Socket,
  wrap: ConnectWrap,
  peer: { host: string; port: number },
  dialer: Dialer,
  dialNatively?: () => number,
): number {
  if (peer.port === 0) return statusOf('ECONNREFUSED');
  const handle = handleOf(socket) as TcpHandle;
  const dial = new AbortController();
  const { close } = handle;
  handle.close = (callback) => {
    dial.abort();
    close.call(handle, callback);
  };
  const complete = (status: number): void =>
    wrap.oncomplete?.(status, Reflect.get(socket, '_handle'), wrap, true, true);

  const onOutcome = (outcome: Awaited<ReturnType<Dialer>>): void => {
    handle.close = close;
    if (dial.signal.aborted) (outcome && 'tcp' in outcome ? outcome.tcp : outcome)?.on('error', () => {}).destroy();
    else if (!outcome) {
      const status = (dialNatively as () => number)();
      if (status !== 0) complete(status);
    } else {
      const next = 'tcp' in outcome ? takeHandle(outcome.tcp) : new StreamHandle();
      setHandle(socket, next);
      if (next instanceof StreamHandle) attachConnection(next, outcome as Connection);
      complete(0);
    }
  };
  // Node words the errors whose codes it has.
  const onError = (error: Error): void => {
    if (dial.signal.aborted) return;
    const status = statusOf(errorCode(error), 'EIO');
    socket.once(errorMonitor as never, (given: Error) => Object.assign(given, { ...explanationOf(error), ...given }));
    if (status === statusOf('EIO')) socket.destroy(error);
    else complete(status);
  };
  // Node takes null and the empty string for none.
  const [localAddress, localPort] = [wrap.localAddress || undefined, wrap.localPort || undefined];
  // In a tick, so that a listener that throws is an uncaught exception and not a rejection.
  dialer({ ...peer, localAddress, localPort, allowHalfOpen: true, signal: dial.signal }).then(
    (outcome) => process.nextTick(onOutcome, outcome),
    (error) => process.nextTick(onError, error),
  );
  return 0;
}

/** Resolves as `lookup` does. If `choose` gives any of the addresses, Node gets the first, and `dialerOf` the others. */
export function lookUpFor(
  socket: Socket,
  lookup: LookupFunction | undefined,
  choose: (addresses: LookupAddress[]) => LookupAddress[],
): LookupFunction {
  // Node refuses it in its own words.
  if (lookup != null && typeof lookup !== 'function') return lookup;
  return (name, options, callback) =>
    (lookup ?? (dns.lookup as LookupFunction))(name, options, (error, found, family) => {
      const { blockList } = socket as { blockList?: BlockList };
      const addresses = Array.isArray(found) ? found : [{ address: found, family: family as number }];
      const isAllowed = ({ address }: LookupAddress): boolean =>
        isIP(address) > 0 && !blockList?.check(address, `ipv${isIP(address) as 4}`);
      const [first, ...rest] = error ? [] : choose(addresses.filter(isAllowed));
      others.set(socket, rest);
      if (!first) callback(error, found, family);
      else if (options.all) callback(null, [first]);
      else callback(null, first.address, first.family);
    });
}
