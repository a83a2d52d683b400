import type { SecureClientSessionOptions, SessionOptions } from 'node:http2';
import type { Socket } from 'node:net';
import type { Transport } from '@verbline/core';
import { checkTransport } from '../checks.js';
import { connectToOrigin } from './origin.js';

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
