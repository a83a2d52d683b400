// async+unix: a backend from outside verbline, on Linux's abstract Unix sockets. docs/backends.md walks through it.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { formatAddress, setting, VerblineError } from 'verbline/core';
import { z } from 'zod';
import { UnixConnection } from './connection.js';

const name = 'async+unix';
const FIRST_PORT = 32768;

const settings = z.object({
  ms_async_unix_namespace: setting.text({
    default: 'verbline',
    description: 'Only programs with the same namespace reach each other.',
  }),
});

/** @type {import('verbline/core').Backend<typeof settings>} */
export const unix = {
  name,
  settings,
  probe: () =>
    process.platform === 'linux'
      ? { usable: true }
      : { usable: false, reason: 'only Linux has abstract sockets', hint: 'Use async+posix.' },
  create: ({ ms_async_unix_namespace: namespace }) => ({
    listen: (request) => listen(namespace, request),
    connect: (request) => connect(namespace, request),
  }),
};

/** @param {string} namespace @param {import('verbline/core').ListenRequest} request */
async function listen(namespace, request) {
  const { host, allowHalfOpen } = request;
  const port = request.port || randomInt(FIRST_PORT, 65536);
  const address = addressInfo(host, port);
  checkLoopback('listen', request);
  let accepted = 0;
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    // A Unix socket has no port, so the listener gives each dialer one.
    const remote = addressInfo(host, FIRST_PORT + (accepted++ % FIRST_PORT));
    socket.write(Uint8Array.of(remote.port >> 8, remote.port));
    request.onConnection(new UnixConnection(socket, { type: name, local: address, remote, allowHalfOpen }));
  });
  try {
    await once(server.listen(pathOf(namespace, host, port)), 'listening');
  } catch (cause) {
    if (cause.code === 'EADDRINUSE' && request.port === 0) return listen(namespace, request);
    throw failure(cause.code, 'listen', request, 'Choose another port; 0 takes a free one.', cause);
  }
  server.on('error', request.onError);
  return { address, ref: () => server.ref(), unref: () => server.unref(), close: async () => void server.close() };
}

/** @param {string} namespace @param {import('verbline/core').ConnectRequest} request */
async function connect(namespace, request) {
  const { host, port, localAddress = host, allowHalfOpen, signal } = request;
  checkLoopback('connect', request);
  if (localAddress !== host) throw failure('EADDRNOTAVAIL', 'connect', request, 'Leave localAddress out.');
  const socket = net.connect({ path: pathOf(namespace, host, port), allowHalfOpen: true });
  try {
    await once(socket, 'readable', { signal });
    const greeting = socket.read(2);
    if (greeting?.length !== 2) throw Object.assign(new Error('no greeting'), { code: 'ECONNRESET' });
    const [local, remote] = [addressInfo(host, greeting.readUInt16BE()), addressInfo(host, port)];
    return new UnixConnection(socket, { type: name, local, remote, allowHalfOpen });
  } catch (cause) {
    socket.destroy();
    throw failure(cause.code, 'connect', request, `Check that a server listens in the namespace ${namespace}.`, cause);
  }
}

function pathOf(namespace, host, port) {
  return `\0${namespace}/${formatAddress({ host, port })}`;
}

function addressInfo(address, port) {
  return { address, family: net.isIPv6(address) ? 'IPv6' : 'IPv4', port };
}

function checkLoopback(syscall, request) {
  if (request.host.startsWith('127.') || request.host === '::1') return;
  throw failure('EADDRNOTAVAIL', syscall, request, `${name} stays on this host: use a loopback address.`);
}

function failure(code, syscall, { host, port }, hint, cause) {
  const message = `${syscall} ${code} ${formatAddress({ host, port })}`;
  return new VerblineError(code, message, { hint, cause, syscall, address: host, port });
}
