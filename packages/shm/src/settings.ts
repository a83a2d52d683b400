import { spec } from '@verbline/core/backend/setting-spec';

const KiB = 1024;
const MiB = 1024 * KiB;

export const shmSpecs = {
  ms_async_shm_ring_size: spec.size({
    default: 4 * MiB,
    min: 64 * KiB,
    max: 256 * MiB,
    description:
      "Unread bytes that each direction holds, rounded down to a power of two. The listener's value counts. Only pages in use take memory.",
  }),
  ms_async_shm_polling_us: spec.integer({
    default: 200,
    max: 1_000_000,
    description: 'Microseconds for which a busy connection is polled before the process sleeps. 0 never polls.',
  }),
  ms_async_shm_allowed_uids: spec.text(
    {
      default: '',
      description: "Ids of users, such as `33, 1000`, whose processes may be peers besides this user's and root's.",
    },
    { allowed: 'a list of numbers that `id -u` prints', accepts: (text) => /^(\d{1,10}([\s,;]+|$))+$/.test(text) },
  ),
};
