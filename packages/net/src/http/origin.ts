import type { SecureClientSessionOptions, SessionOptions } from 'node:http2';
import { isIP, type Socket } from 'node:net';
import { type ConnectionOptions, connect as connectTls } from 'node:tls';
import type { Transport } from '@verbline/core';
import { withoutBrackets } from '@verbline/core/util/address';
import { checkTransport } from '../checks.js';
import { connect } from '../socket.js';

/** Dials the parts of a URL, with TLS for `https:`. `options` are those of `net.connect` and `tls.connect`. */
export function connectToOrigin(
  transport: Transport,
  origin: { hostname: string; port: string; protocol: string | undefined },
  options: ConnectionOptions & { localAddress?: string },
  dialTimeout?: number,
): Socket {
  const host = withoutBrackets(origin.hostname);
  const port = Number(origin.port || (origin.protocol === 'https:' ? 443 : 80));
  if (origin.protocol !== 'https:') return connect(transport, { ...options, host, port }, dialTimeout);
  // TLS follows the signal, and would report the abort twice.
  const socket = connect(transport, { ...options, host, port, signal: undefined }, dialTimeout);
  try {
    return connectTls({ servername: isIP(host) ? undefined : host, ...options, host, socket });
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Gives the `createConnection` option of `http2.connect`. An `https:` URL gets TLS, with that call's TLS options. */
export function createHttp2Connection(transport: Transport): (authority: URL, options?: SessionOptions) => Socket {
  checkTransport(transport);
  return ({ hostname, port, protocol }, options: SecureClientSessionOptions = {}) =>
    connectToOrigin(
      transport,
      { hostname, port, protocol: protocol || options.protocol },
      { ALPNProtocols: ['h2'], ...options },
    );
}
