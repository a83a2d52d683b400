import type { BuiltInBackend } from '@verbline/core/internal';
import { probeAddon } from './addon.js';
import { dial } from './dial.js';
import { listen } from './listener.js';
import { type SetUpOptions, TYPE } from './set-up.js';
import { shmSpecs } from './settings.js';

export const shmBackend: BuiltInBackend<typeof shmSpecs> = {
  name: TYPE,
  hostOnly: true,
  specs: shmSpecs,
  probe: probeAddon,
  create(settings, { warn }) {
    const options: SetUpOptions = {
      ringBytes: 2 ** Math.floor(Math.log2(settings.ms_async_shm_ring_size)),
      pollingMicroseconds: settings.ms_async_shm_polling_us,
      allowedUids: new Set(settings.ms_async_shm_allowed_uids.match(/\d+/g)?.map(Number)),
      warn,
    };
    return {
      listen: (request) => listen(request, options),
      connect: (request) => dial(request, options),
      timeoutHint: "The listener's process is stopped, busy or out of file descriptors.",
    };
  },
};
