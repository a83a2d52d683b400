import type { Backend } from '@verbline/core';
import { setting } from '@verbline/core/schema';
import { z } from 'zod';
import { createPosixDriver, POSIX_DEFAULTS, POSIX_TYPE } from './driver.js';

const settings = z.object({
  ms_tcp_nodelay: setting.boolean({
    default: POSIX_DEFAULTS.ms_tcp_nodelay,
    description: "Sends small writes at once, without Nagle's delay.",
  }),
  ms_tcp_listen_backlog: setting.integer({
    default: POSIX_DEFAULTS.ms_tcp_listen_backlog,
    min: 1,
    max: 65535,
    description: 'TCP connections that the kernel holds until they are accepted.',
  }),
});

/** `async+posix`: TCP on `node:net`. */
export const posix: Backend<typeof settings> = {
  name: POSIX_TYPE,
  settings,
  probe: () => ({ usable: true }),
  create: createPosixDriver,
};
