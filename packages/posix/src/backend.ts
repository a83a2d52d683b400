import type { KnownBackend } from '@verbline/core/backend/parse-settings';
import { spec } from '@verbline/core/backend/setting-spec';
import { POSIX_TYPE } from '@verbline/core/transport/tcp';
import { createPosixDriver, POSIX_DEFAULTS } from './driver.js';

const specs = {
  ms_tcp_nodelay: spec.boolean({
    default: POSIX_DEFAULTS.ms_tcp_nodelay,
    description: "Sends small writes at once, without Nagle's delay.",
  }),
  ms_tcp_listen_backlog: spec.integer({
    default: POSIX_DEFAULTS.ms_tcp_listen_backlog,
    min: 1,
    max: 65535,
    description: 'TCP connections that the kernel holds until they are accepted.',
  }),
};

export const posixBackend: KnownBackend<typeof specs> = {
  name: POSIX_TYPE,
  specs,
  probe: () => ({ usable: true }),
  create: createPosixDriver,
};
