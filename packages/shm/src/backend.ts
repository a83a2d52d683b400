import type { KnownBackend } from '@verbline/core/backend/parse-settings';
import { addonFault } from '@verbline/core/util/package';
import { addon } from './addon.js';
import { createShmDriver } from './driver.js';
import { TYPE } from './set-up.js';
import { shmSpecs } from './settings.js';

export const shmBackend: KnownBackend<typeof shmSpecs> = {
  name: TYPE,
  hostOnly: true,
  specs: shmSpecs,
  probe: () => addonFault(addon) ?? { usable: true },
  create: (settings, context) =>
    createShmDriver({
      ringBytes: 2 ** Math.floor(Math.log2(settings.ms_async_shm_ring_size)),
      pollingMicroseconds: settings.ms_async_shm_polling_us,
      allowedUids: new Set(settings.ms_async_shm_allowed_uids.match(/\d+/g)?.map(Number)),
      context,
    }),
};
