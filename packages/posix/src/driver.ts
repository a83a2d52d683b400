// Apart from the settings, so that a program with none loads only this.
import { Socket } from 'node:net';
import type { Connection, ConnectionStats, Driver } from '@verbline/core';
import { dialTcp, listenTcp, unreportedError } from '@verbline/core/lean';

export const POSIX_TYPE = 'async+posix';

export const POSIX_DEFAULTS = { ms_tcp_nodelay: true, ms_tcp_listen_backlog: 1024 };

function stats(this: Socket): ConnectionStats {
  return { type: POSIX_TYPE, bytesRead: this.bytesRead, bytesWritten: this.bytesWritten };
}

/** libuv refuses a reset while it shuts a socket down, and Node then never closes the socket and spins at exit. */
function resetAndDestroy(this: Socket): Socket {
  const isShuttingDown = this.writableEnded && this.writableLength === 0 && !this.writableFinished;
  return isShuttingDown ? this.destroy() : Socket.prototype.resetAndDestroy.call(this);
}

function push(this: Socket, chunk: Buffer | null): boolean {
  const error = chunk === null && unreportedError(this);
  if (!error) return Socket.prototype.push.call(this, chunk);
  this.destroy(error);
  return false;
}

/** The socket itself is the connection, so no byte is copied. */
function asConnection(socket: Socket): Connection {
  return Object.assign(socket, { type: POSIX_TYPE, stats, resetAndDestroy, push }) as Connection;
}

export function createPosixDriver({
  ms_tcp_nodelay: noDelay,
  ms_tcp_listen_backlog: backlog,
} = POSIX_DEFAULTS): Driver {
  return {
    listen: (request) =>
      listenTcp(request, { noDelay, backlog }, (socket) => request.onConnection(asConnection(socket))),
    connect: async (request) => asConnection(await dialTcp(request, { noDelay })),
  };
}
