import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import { type ConnectionOptions, connect as connectTls } from 'node:tls';
import type { Transport } from '@verbline/core';
import { checkInteger, MAX_TIMEOUT, socketError, startDeadline } from '@verbline/core/internal';
import { asSocket } from './as-socket.js';
import { checkTransport } from './check-transport.js';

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
  if (options.timeout !== undefined) checkInteger('timeout', options.timeout, 1, MAX_TIMEOUT);
  return (origin, callback) => {
    open(transport, origin, options).then(
      (socket) => callback(null, socket),
      (error) => callback(error, null),
    );
  };
}

async function open(transport: Transport, origin: Origin, options: ConnectorOptions): Promise<Socket> {
  const { timeout, allowH2, ...tlsOptions } = options;
  const secure = origin.protocol === 'https:';
  const host = origin.hostname.replace(/^\[(.*)\]$/, '$1');
  const port = Number(origin.port || (secure ? 443 : 80));
  const connection = await transport.connect({ host, port, localAddress: origin.localAddress ?? undefined, timeout });
  // undici uses nothing of a socket that a connection lacks.
  if (!secure) return connection as unknown as Socket;

  const socket = asSocket(connection);
  const cancel = startDeadline(timeout ?? 10_000, () =>
    socket.emit('error', socketError('ETIMEDOUT', 'connect', { host, port }, { detail: 'no TLS handshake in time' })),
  );
  try {
    const servername = origin.servername || (isIP(host) ? undefined : host);
    const ALPNProtocols = allowH2 ? ['h2', 'http/1.1'] : ['http/1.1'];
    const tlsSocket = connectTls({ servername, ALPNProtocols, ...tlsOptions, host, socket });
    await once(tlsSocket, 'secureConnect');
    return tlsSocket;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    cancel();
  }
}
