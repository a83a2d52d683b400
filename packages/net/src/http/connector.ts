import { once } from 'node:events';
import type { Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { Transport } from '@verbline/core/api/contract';
import { checkTimeout } from '@verbline/core/util/arguments';
import { startDeadline } from '@verbline/core/util/deadline';
import { socketError } from '@verbline/core/util/errors';
import { checkTransport } from '../checks.js';
import { connectToOrigin } from './origin.js';

/** The TLS options for `https:` origins, such as `ca`. */
export interface ConnectorOptions extends Omit<ConnectionOptions, 'host' | 'port' | 'path' | 'socket'> {
  /** Milliseconds for the dial, and again for the TLS handshake. By default, the transport's own and 10 s. */
  timeout?: number;
  /** Offers HTTP/2 in the TLS handshake. */
  allowH2?: boolean;
}

interface Origin {
  hostname: string;
  protocol: string;
  port: string;
  servername?: string | null;
  localAddress?: string | null;
}

/** What undici takes as its `connect` option. */
export type Connector = (origin: Origin, callback: (...result: [null, Socket] | [Error, null]) => void) => void;

/** Gives the `connect` option of undici's `Agent`, `Pool` or `Client`, and so carries `fetch`. */
export function createConnector(transport: Transport, options: ConnectorOptions = {}): Connector {
  checkTransport(transport);
  if (options.timeout !== undefined) checkTimeout('timeout', options.timeout);
  return (origin, callback) => {
    open(transport, origin, options).then(
      (socket) => callback(null, socket),
      (error) => callback(error, null),
    );
  };
}

async function open(transport: Transport, origin: Origin, { timeout, allowH2, ...given }: ConnectorOptions) {
  const ALPNProtocols = allowH2 ? ['h2', 'http/1.1'] : ['http/1.1'];
  const { servername, localAddress } = origin;
  const options = { ALPNProtocols, ...(servername && { servername }), ...(localAddress && { localAddress }), ...given };
  const socket = connectToOrigin(transport, origin, options, timeout);
  let cancel = (): void => {};
  socket.once('connect', () => {
    const peer = { host: origin.hostname, port: socket.remotePort ?? 0 };
    const fail = () =>
      socket.destroy(socketError('ETIMEDOUT', 'connect', peer, { detail: 'no TLS handshake in time' }));
    cancel = startDeadline(timeout ?? 10_000, fail);
  });
  await once(socket, origin.protocol === 'https:' ? 'secureConnect' : 'connect').finally(() => cancel());
  return socket;
}
