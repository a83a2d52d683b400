import cluster from 'node:cluster';
import { createServer, type ListenOptions, type Server } from 'node:net';
import type { Listener, Transport } from '@verbline/core/api/contract';
import { listenUnrouted } from '@verbline/core/transport/tcp';
import { addressInfo } from '@verbline/core/util/address';
import { addHint, errorCode } from '@verbline/core/util/errors';
import { checkTransport } from './checks.js';
import { acceptFrom, checkServer } from './server.js';
import { ServerHandle, type ServerInternals } from './server-handle.js';
import { parseArguments } from './socket.js';

/** Makes the server's own `listen()` listen on `transport`. A path or a descriptor is still Node's to listen on. */
export function attach<Kind extends Server>(server: Kind, transport: Transport): Kind {
  const internals = checkServer(server);
  checkTransport(transport);
  if (server.listening) {
    throw Object.assign(new Error('attach needs a server that is not listening yet'), {
      code: 'ERR_SERVER_ALREADY_LISTEN',
      hint: 'Call attach before listen, or add a listener with serve from verbline/http.',
    });
  }
  const { listen } = Object.getPrototypeOf(server) as Server;
  server.listen = (...args: unknown[]) => {
    const [options, callback] = parseArguments<ListenOptions>(args);
    const port = portToListenOn(options);
    // Node refuses a second call and a bad port in its own words.
    if (server.listening || port === undefined) return Reflect.apply(listen, server, args);
    if (callback) server.once('listening', callback);
    if (options.signal?.aborted) process.nextTick(() => server.close());
    options.signal?.addEventListener('abort', () => server.close(), { once: true });
    void bind(internals, transport, { ...options, port });
    return server;
  };
  return server;
}

/** The port that these options of `listen` ask for, unless they name a path, a descriptor or a handle. */
function portToListenOn(options: ListenOptions): number | undefined {
  if (!('port' in options) || ['fd', 'handle', '_handle'].some((key) => Reflect.get(options, key) !== undefined))
    return undefined;
  const port = Number(options.port ?? 0);
  return port === (port & 0xffff) ? port : undefined;
}

async function bind(server: ServerInternals, transport: Transport, target: ListenOptions & { port: number }) {
  const exclusive = Boolean(target.exclusive) && !Reflect.get(target, 'reusePort');
  // With no host Node binds at once, and programs read `address()` in the next line. In a worker it does not.
  const bindsAtOnce = !target.host && (exclusive || !cluster.isWorker);
  const port = target.port || (bindsAtOnce ? freePort() : 0);
  const handle = new ServerHandle(server, addressInfo('::', port));
  if (bindsAtOnce) server._handle = handle;
  let isWanted = true;
  const cancel = (): void => {
    isWanted = false;
  };
  server.once('close', cancel);
  try {
    const listen = (host: string) => transport.listen({ host, port, exclusive, allowHalfOpen: server.allowHalfOpen });
    const listener = await listenOn(target.host, listen);
    if (isWanted && !bindsAtOnce) server._handle = handle;
    handle.address = listener.address();
    handle.add(listener);
    if (!exclusive) await handle.joinCluster();
    process.nextTick(() => {
      if (server._handle !== handle) return;
      // An HTTP server starts to track its connections on this.
      server.emit('listening');
      acceptFrom(server, listener);
    });
  } catch (error) {
    handle.close();
    if (server._handle === handle) server._handle = null;
    if (isWanted) process.nextTick(() => server.emit('error', addHint(error)));
  } finally {
    server.off('close', cancel);
  }
}

/** With no host, as Node does: both families, or IPv4 where there is no IPv6. */
async function listenOn(host: string | undefined, listen: (host: string) => Promise<Listener>): Promise<Listener> {
  try {
    return await listen(host || '::');
  } catch (error) {
    if (host || errorCode(error) === 'EADDRINUSE') throw error;
    return listen('0.0.0.0');
  }
}

/** A port that is free on every address. It is held for this tick, so that a second call gets another. */
function freePort(): number {
  const probe = createServer().on('error', () => {});
  listenUnrouted(probe, { port: 0 });
  queueMicrotask(() => probe.close());
  return (probe.address() as { port: number } | null)?.port ?? 0;
}
