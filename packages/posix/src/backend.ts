import type { Socket } from 'node:net';
import { type Backend, type Connection, type ConnectionStats, setting } from '@verbline/core';
import { dialTcp, listenTcp } from '@verbline/core/internal';
import { z } from 'zod';

const type = 'async+posix';

const settings = z.object({
  ms_tcp_nodelay: setting.boolean({ default: true, description: "Sends small writes at once, without Nagle's delay." }),
  ms_tcp_listen_backlog: setting.integer({
    default: 1024,
    min: 1,
    max: 65535,
    description: 'TCP connections that the kernel holds until they are accepted.',
  }),
});

function stats(this: Socket): ConnectionStats {
  return { type, bytesRead: this.bytesRead, bytesWritten: this.bytesWritten };
}

/** The socket itself is the connection, so nothing is added for each byte. */
function asConnection(socket: Socket): Connection {
  return Object.assign(socket, { type, stats }) as Connection;
}

/** `async+posix`: TCP on `node:net`. */
export const posix: Backend<typeof settings> = {
  name: type,
  settings,
  probe: () => ({ usable: true }),
  create: ({ ms_tcp_nodelay: noDelay, ms_tcp_listen_backlog: backlog }) => ({
    listen: (request) =>
      listenTcp(request, { noDelay, backlog }, (socket) => request.onConnection(asConnection(socket))),
    connect: async (request) => asConnection(await dialTcp(request, { noDelay })),
  }),
};
