import { createServer, type ListenOptions, Server, type Socket } from 'node:net';
import type { Listener, Transport } from '@verbline/core';
import { addHint, addressInfo, errorCode, listenTcp, UNROUTED } from '@verbline/core/lean';
import { checkNode } from './check-node.js';
import { checkTransport } from './check-transport.js';
import { accept, acceptFrom, checkServer, ServerHandle, type ServerInternals } from './server.js';
import { parseArguments } from './socket.js';

/** One address of a server, on a transport or else on TCP. A transport given no host takes every address. */
export type Binding = { host: string | undefined; transport: Transport } | { host: string; transport?: undefined };

/** What a call of `listen` asks for, once Node has resolved its host. */
export interface ListenTarget extends ListenOptions {
  port: number;
  reusePort?: boolean;
}

const MAX_PORT_DRAWS = 8;

const { _listen2: finishListening } = Server.prototype as unknown as { _listen2(...where: unknown[]): void };

/** Makes the server's own `listen()` listen on `transport`. A path or a descriptor is still Node's to listen on. */
export function attach<Kind extends Server>(server: Kind, transport: Transport): Kind {
  checkServer(server);
  checkTransport(transport);
  checkNode();
  if (server.listening) {
    throw Object.assign(new Error('attach needs a server that is not listening yet'), {
      code: 'ERR_SERVER_ALREADY_LISTEN',
      hint: 'Call attach before listen, or add a listener with serve from verbline/http.',
    });
  }
  const { listen } = Object.getPrototypeOf(server) as Server;
  server.listen = (...args: unknown[]) => listenThrough(server, listen, args, ({ host }) => [{ host, transport }]);
  return server;
}

/** The port that these options of `listen` ask for, unless they name a path, a descriptor or a handle. */
export function portToListenOn(options: ListenOptions): number | undefined {
  if (['fd', 'handle', '_handle'].some((key) => Reflect.get(options, key) !== undefined)) return undefined;
  return 'port' in options ? Number(options.port ?? 0) : undefined;
}

/**
 * Lets Node's `listen` check the arguments and resolve the host, and takes over where it would bind. `plan` gives the
 * bindings, or nothing to leave the server to Node.
 */
export function listenThrough<Kind extends Server>(
  server: Kind,
  listen: Server['listen'],
  args: unknown[],
  plan: (target: ListenTarget) => Binding[] | undefined,
): Kind {
  const [options, callback] = parseArguments<ListenOptions>(args);
  if (server.listening) return Reflect.apply(listen, server, args);
  // A call whose host was not found has left its own.
  Reflect.deleteProperty(server, '_listen2');
  if (portToListenOn(options) === undefined) return Reflect.apply(listen, server, args);

  const backlog = options.backlog ?? args.slice(1).find((value): value is number => typeof value === 'number');
  const takeOver = (host: string | null, port: number): void => {
    Reflect.deleteProperty(server, '_listen2');
    const target = { ...options, host: host ?? undefined, port, backlog, signal: undefined, [UNROUTED]: true };
    const bindings = plan(target);
    if (bindings) void bindAll(server as Server as ServerInternals, target, bindings);
    else Reflect.apply(listen, server, [target]);
  };
  Object.assign(server, { _listen2: takeOver });
  // Exclusive, or for a worker the primary would bind the port on TCP.
  return Reflect.apply(listen, server, [{ ...options, exclusive: true, [UNROUTED]: true }, callback]);
}

async function bindAll(server: ServerInternals, target: ListenTarget, bindings: Binding[]): Promise<void> {
  const exclusive = Boolean(target.exclusive) && !target.reusePort;
  // With no host Node binds at once, and programs read `address()` in the next line. In a worker it does not.
  const isShared = process.connected && !exclusive;
  const reserved = target.port || isShared || (target.host && bindings.length === 1) ? undefined : reservePort();
  const handle = new ServerHandle(server, addressInfo(target.host ?? '::', reserved?.port ?? target.port));
  server._handle = handle;
  const listeners: Listener[] = [];
  let early: Socket[] | undefined = [];

  const bind = async ({ host, transport }: Binding): Promise<void> => {
    const { allowHalfOpen, pauseOnConnect, highWaterMark } = server;
    const options = { port: handle.address.port, allowHalfOpen, exclusive };
    if (transport) {
      const listener = await listenOn(host, (host) => transport.listen({ ...options, host }));
      listeners.push(listener);
      handle.add(listener);
      Object.assign(handle.address, host ? { port: listener.address().port } : listener.address());
    } else {
      const tcp = { noDelay: false, backlog: target.backlog, pauseOnConnect, highWaterMark };
      const onSocket = (socket: Socket) => (early ? early.push(socket.on('error', ignore)) : accept(server, socket));
      const acceptor = await listenTcp({ ...options, host }, tcp, onSocket);
      handle.add(acceptor);
      handle.address.port = acceptor.address.port;
    }
  };

  const start = (): void => {
    for (const socket of early ?? []) if (!socket.destroyed) accept(server, socket.off('error', ignore));
    early = undefined;
    for (const listener of listeners) acceptFrom(server, listener);
  };

  const finish = (error?: unknown): void => {
    if (server._handle === handle && !error) {
      finishListening.call(server, handle.address.address, handle.address.port, handle.address.family.at(-1));
      // After `listening`, on which an HTTP server starts to track its connections.
      process.nextTick(start);
      return;
    }
    for (const socket of early ?? []) socket.destroy();
    if (server._handle !== handle) return;
    handle.close();
    server._handle = null;
    server.emit('error', addHint(error));
  };

  // A port that is free on TCP may be taken for the transport, or at a list's offset.
  const bindEach = async (draws: number): Promise<void> => {
    try {
      for (const binding of bindings) await bind(binding);
    } catch (error) {
      if (target.port || draws === MAX_PORT_DRAWS || errorCode(error) !== 'EADDRINUSE') throw error;
      handle.close();
      listeners.length = handle.address.port = 0;
      await bindEach(draws + 1);
    }
  };

  try {
    await reserved?.released;
    await bindEach(1);
    if (!exclusive) await handle.joinCluster();
    process.nextTick(finish);
  } catch (error) {
    process.nextTick(finish, error);
  }
}

/** With no host, as Node does: both families, or IPv4 where there is no IPv6. */
async function listenOn(host: string | undefined, listen: (host: string) => Promise<Listener>): Promise<Listener> {
  try {
    return await listen(host ?? '::');
  } catch (error) {
    if (host || errorCode(error) === 'EADDRINUSE') throw error;
    return listen('0.0.0.0');
  }
}

/** Picks a port that is free on every address, and holds it for this tick, so that a second call gets another. */
function reservePort(): { port: number; released: Promise<unknown> } {
  const probe = createServer()
    .on('error', ignore)
    .listen({ port: 0, exclusive: true, [UNROUTED]: true } as ListenOptions);
  const { port = 0 } = (probe.address() ?? {}) as { port?: number };
  return { port, released: Promise.resolve().then(() => probe.close()) };
}

function ignore(): void {}
