import type { SecureClientSessionOptions, SessionOptions } from 'node:http2';
import { isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { Transport } from '@verbline/core';
import { asSocket } from './as-socket.js';
import { checkTransport } from './check-transport.js';
import { LateConnection } from './late-connection.js';

/** Gives the `createConnection` option of `http2.connect`. An `https:` URL gets TLS, with that call's TLS options. */
export function createHttp2Connection(transport: Transport): (authority: URL, options?: SessionOptions) => Socket {
  checkTransport(transport);
  return (authority, options: SecureClientSessionOptions & { localAddress?: string } = {}) => {
    const secure = (authority.protocol || options.protocol) === 'https:';
    const host = authority.hostname.replace(/^\[(.*)\]$/, '$1');
    const port = Number(authority.port || (secure ? 443 : 80));
    const socket = asSocket(new LateConnection(transport, { host, port, localAddress: options.localAddress }));
    if (!secure) return socket;
    return connectTls({ servername: isIP(host) ? undefined : host, ALPNProtocols: ['h2'], ...options, host, socket });
  };
}
