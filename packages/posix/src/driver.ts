// Apart from the settings, so that a program with none loads only this.
import type { Member } from '@verbline/core/move/contract';
import { asConnection, dialTcp, listenTcp } from '@verbline/core/transport/tcp';

export const POSIX_DEFAULTS = { ms_tcp_nodelay: true, ms_tcp_listen_backlog: 1024 };

export function createPosixDriver(settings = POSIX_DEFAULTS): Member['driver'] {
  const tcpOptions = { noDelay: settings.ms_tcp_nodelay, backlog: settings.ms_tcp_listen_backlog };
  return {
    tcpOptions,
    listen: (request) => listenTcp(request, tcpOptions, (socket) => request.onConnection(asConnection(socket))),
    connect: async (request) => asConnection(await dialTcp(request, tcpOptions)),
  };
}
