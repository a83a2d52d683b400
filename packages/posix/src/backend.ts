import { type KnownBackend, parseSpecs } from '@verbline/core/backend/parse-settings';
import { spec } from '@verbline/core/backend/setting-spec';
import type { BuiltInDriver } from '@verbline/core/move/contract';
import { asConnection, dialTcp, listenTcp, POSIX_TYPE } from '@verbline/core/transport/tcp';

const specs = {
  ms_tcp_nodelay: spec.boolean({
    default: true,
    description: "Sends small writes at once, without Nagle's delay.",
  }),
  ms_tcp_listen_backlog: spec.integer({
    default: 1024,
    min: 1,
    max: 65535,
    description: 'TCP connections that the kernel holds until they are accepted.',
  }),
};

export function createPosixDriver(settings = parseSpecs(specs, {})): BuiltInDriver {
  const tcpOptions = { noDelay: settings.ms_tcp_nodelay, backlog: settings.ms_tcp_listen_backlog };
  return {
    tcpOptions,
    listen: (request) => listenTcp(request, tcpOptions, (socket) => request.onConnection(asConnection(socket))),
    connect: async (request) => asConnection(await dialTcp(request, tcpOptions)),
  };
}

export const posixBackend: KnownBackend<typeof specs> = {
  name: POSIX_TYPE,
  specs,
  probe: () => ({ usable: true }),
  create: createPosixDriver,
};
