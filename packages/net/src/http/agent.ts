import http from 'node:http';
import https from 'node:https';
import type { TcpNetConnectOpts } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { Transport } from '@verbline/core';
import { checkTransport } from '../checks.js';
import { connect } from '../socket.js';

/** An `http.Agent` that dials through `transport`. It keeps connections alive unless `options` says otherwise. */
export function createAgent(transport: Transport, options: http.AgentOptions = {}): http.Agent {
  checkTransport(transport);
  return Object.assign(new http.Agent({ keepAlive: true, ...options }), {
    createConnection: (request: TcpNetConnectOpts) => connect(transport, request),
  });
}

/** As `createAgent`, for `node:https`. TLS options go in `options` or with each request. */
export function createHttpsAgent(transport: Transport, options: https.AgentOptions = {}): https.Agent {
  checkTransport(transport);
  const agent = new https.Agent({ keepAlive: true, ...options });
  // The agent's own method is kept for the handshake, since it resumes TLS sessions.
  const secure = (agent as unknown as { createConnection(options: object): TLSSocket }).createConnection.bind(agent);
  return Object.assign(agent, {
    createConnection: ({ timeout = 0, ...request }: TcpNetConnectOpts) =>
      secure({ ...request, socket: connect(transport, request) }).setTimeout(timeout),
  });
}
