import { Socket } from 'node:net';
import { type Duplex, PassThrough } from 'node:stream';
import { TLSSocket } from 'node:tls';
import type { Connection } from '@verbline/core';

type StreamSocket = Socket & { _handle: object };
type StreamSocketClass = new (stream: Duplex) => StreamSocket;

const ENOTCONN = -107;
let streamSocketClass: StreamSocketClass | undefined;

/**
 * Gives a real `net.Socket` over a connection, for TLS, HTTP/2 and libraries built on them. Handed a plain stream, they
 * wrap it by themselves, and lose its addresses, `ref` and `unref`. A TCP connection is given back as it is.
 */
export function asSocket(connection: Connection): Socket {
  if (connection instanceof Socket) return connection;
  streamSocketClass ??= findStreamSocketClass();
  const socket = new streamSocketClass(connection);
  const name = (side: 'local' | 'remote') => (out: object) => {
    const address = connection[`${side}Address`];
    if (!address) return ENOTCONN;
    Object.assign(out, { address, port: connection[`${side}Port`], family: connection[`${side}Family`] });
    return 0;
  };
  // A TLS socket passes these calls on to the handle beneath it.
  Object.assign(socket._handle, {
    getsockname: name('local'),
    getpeername: name('remote'),
    ref: () => connection.ref(),
    unref: () => connection.unref(),
  });
  if (connection.connecting) {
    Object.assign(socket, { connecting: true });
    connection.once('connect', () => Object.assign(socket, { connecting: false }).emit('connect'));
  }
  return socket;
}

/** Node does not export its wrapper, so this has TLS make one. */
function findStreamSocketClass(): StreamSocketClass {
  const sample = new TLSSocket(new PassThrough() as Duplex as Socket);
  const { constructor: found } = (sample as unknown as { _handle: { _parentWrap: object } })._handle._parentWrap;
  sample.destroy();
  return found as StreamSocketClass;
}
