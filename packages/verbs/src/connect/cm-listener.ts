import { AsyncResource } from 'node:async_hooks';
import { type AddressInfo, isIPv6 } from 'node:net';
import type { Acceptor, ListenRequest } from '@verbline/core';
import { errorCode, isWildcard, socketError } from '@verbline/core/internal';
import type { CmEvent } from '../device/cm.js';
import { deviceFailed, REMOVED } from '../device/errors.js';
import { isLoopback, withoutMapping } from '../device/gid.js';
import type { PortInfo, Provider } from '../device/provider.js';
import { type CmHandle, SharedCmChannel } from './cm-channel.js';
import { cmCallError } from './cm-errors.js';
import { LISTEN_BACKLOG } from './connector.js';
import type { PortResolver } from './port-resolver.js';

export interface CmListenerOptions {
  provider: Provider;
  resolver: PortResolver;
  trafficClass: number;
  /** Takes a new connection's id, and the peer's private data. */
  onRequest(handle: CmHandle, data: Buffer): void;
}

interface Bound {
  handle: CmHandle;
  address: AddressInfo;
  port?: PortInfo;
}

/** Listens by rdma-cm. `::` takes an id for each IP version, since iWARP accepts no IPv4 peer on an IPv6 one. */
export function listenByCm(request: ListenRequest, options: CmListenerOptions): Acceptor & { port?: PortInfo } {
  const handles = new Set<CmHandle>();
  let keepsAlive = true;
  const setRef = (keepAlive: boolean): void => {
    keepsAlive = keepAlive;
    for (const handle of handles) handle.setRef(keepAlive);
  };
  const close = (): void => {
    for (const handle of handles) handle.release();
  };

  const start = (host: string, port: number): Bound => {
    const bound = bind({ host, port }, options);
    const { handle } = bound;
    handles.add(handle);
    handle.setRef(keepsAlive);
    handle.onLost = request.onError;
    // The channel is shared, and its events come in the async context of whoever opened it.
    handle.id.onEvent = AsyncResource.bind(({ kind, requestId, data }: CmEvent) => {
      if (requestId) options.onRequest(handle.channel.adopt(requestId), data);
      else if (kind === 'device-removal') request.onError(deviceFailed(bound.port?.device ?? 'rdma_cm', REMOVED));
      else if (kind === 'address-change') restart(handle, host, bound.address.port);
    });
    return bound;
  };

  // When a bond fails over, its address moves to another device, and an id hears only the one that it was bound to.
  const restart = (handle: CmHandle, host: string, port: number): void => {
    handles.delete(handle);
    handle.release();
    try {
      start(host, port);
    } catch (error) {
      request.onError(error as Error);
    }
  };

  const { address, port } = start(withoutMapping(request.host), request.port);
  try {
    if (isWildcard(request.host) && isIPv6(request.host)) start('0.0.0.0', address.port);
  } catch (error) {
    close();
    throw error;
  }
  return { port, address, ref: () => setRef(true), unref: () => setRef(false), close: async () => close() };
}

function bind(at: { host: string; port: number }, { provider, resolver, trafficClass }: CmListenerOptions): Bound {
  const { host } = at;
  if (isLoopback(host) && !resolver.portBehind(host)) throw resolver.noDevice(host);
  let handle: CmHandle | undefined;
  try {
    handle = SharedCmChannel.createId(provider);
    handle.id.setTrafficClass(trafficClass);
    handle.id.listen(host, at.port, LISTEN_BACKLOG);
    const { device, port, local } = handle.id.binding();
    const bound = { handle, address: local as AddressInfo };
    return device === undefined || isWildcard(host) ? bound : { ...bound, port: resolver.confirm(device, port, host) };
  } catch (error) {
    handle?.release();
    // rdma-cm says this too when the port is taken and either address is a wildcard.
    if (errorCode(error) === 'EADDRNOTAVAIL' && at.port !== 0 && (isWildcard(host) || resolver.isOwnAddress(host))) {
      throw socketError('EADDRINUSE', 'listen', at, { cause: error });
    }
    if (errorCode(error) !== 'ENODEV') throw cmCallError('listen', at, error);
    throw resolver.isOwnAddress(host) ? resolver.noDevice(host) : socketError('EADDRNOTAVAIL', 'listen', at);
  }
}
