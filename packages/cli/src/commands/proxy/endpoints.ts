// The two ends of a forwarding: an address on a backend, or the path of a Unix socket.
import { once } from 'node:events';
import { lstatSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import type { Connection, Listener, Transport } from '@verbline/core/api/contract';
import { QueueingListener } from '@verbline/core/transport/listener';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import { InvalidArgumentError } from 'commander';
import * as parse from '../../shared/parse.js';

export interface End {
  type?: string;
  host?: string;
  port?: number;
  path?: string;
}

/** What the proxy needs of a transport. */
export type Carrier = Pick<Transport, 'listen' | 'connect'>;

export const UNIX = 'unix';
/** The room in `sockaddr_un`. Node would cut a longer path short in silence. */
const MAX_PATH_BYTES = 107;

/** Reads `PORT`, `HOST:PORT`, `MS_TYPE://HOST:PORT`, `unix:PATH`, or a path that has a slash. */
export function parseEnd(text: string): End {
  const [, type, rest = text] = /^(?!unix:)([\w+,]+):\/\/(.*)$/.exec(text) ?? [];
  const path = /^unix:(?:\/\/)?(?!\d+$)(.+)$/.exec(text)?.[1] ?? (!type && /^(\.{0,2}\/|[^:]+\/)/.test(text) && text);
  if (!path)
    return { ...(type && { type }), ...(/^\d+$/.test(rest) ? { port: parse.port(rest) } : parse.address(rest)) };
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return { path };
  throw new InvalidArgumentError(`The path of a Unix socket can have at most ${MAX_PATH_BYTES} bytes.`);
}

export function unixCarrier(path: string): Carrier {
  return {
    listen: () => listenUnix(path),
    connect: (options) => dialUnix(path, (options as { signal?: AbortSignal }).signal),
  };
}

/** A Unix socket has no reset. */
function asConnection(socket: Socket): Connection {
  return Object.assign(socket, { type: UNIX, resetAndDestroy: () => socket.destroy() }) as Socket as never;
}

async function dialUnix(path: string, signal?: AbortSignal): Promise<Connection> {
  const socket = connect({ path, allowHalfOpen: true });
  try {
    await once(socket, 'connect', { signal });
    return asConnection(socket);
  } catch (cause) {
    socket.destroy();
    throw unixError(cause, 'Check that the server is running, that it listens on this path, and its permissions.');
  }
}

async function listenUnix(path: string): Promise<Listener> {
  // A killed proxy leaves its socket behind. One that still answers, or a file of another kind, is not ours to remove.
  if (lstatSync(path, { throwIfNoEntry: false })?.isSocket()) {
    const answer = await dialUnix(path).then((connection) => void connection.destroy(), errorCode);
    if (answer === 'ECONNREFUSED') rmSync(path);
  }
  const listener = new QueueingListener();
  const server = createServer({ allowHalfOpen: true }, (socket) => listener.offer(asConnection(socket)));
  await once(server.listen(path), 'listening').catch((cause) => {
    throw unixError(cause, 'Give a path that is not in use, in a folder that exists and that this user can write to.');
  });
  // A failed accept costs one client; the server goes on listening.
  server.on('error', () => {});
  const acceptor = {
    address: { address: path, family: UNIX, port: 0 },
    ref: () => server.ref(),
    unref: () => server.unref(),
    close: async () => void server.close(),
  };
  return listener.bound(acceptor, () => [{ type: UNIX, host: path, port: 0 }]);
}

function unixError(cause: unknown, hint: string): Error {
  return new VerblineError(errorCode(cause) ?? 'EIO', escapeText((cause as Error).message, 300), { hint, cause });
}
