import { withSchema } from '../../packages/core/dist/backend/setting.js';
import { createIwarpBackend } from '../../packages/iwarp/dist/backend.js';
import { createRdmaBackend } from '../../packages/rdma/dist/backend.js';
import { profiles } from './profiles.js';
import { Wire } from './wire.js';

export { Wire };

/** Every profile, with each way of setting up that it has. */
export const everySetup = Object.entries(profiles).flatMap(([profile, { kind }]) => [
  { name: profile, profile, settings: {} },
  ...(kind === 'iwarp' ? [] : [{ name: `${profile}-cm`, profile, settings: { ms_async_rdma_cm: true } }]),
]);

/** A few of those, which between them have each backend and way of setting up. */
export const modelSetups = [
  { name: 'x722', profile: 'x722', settings: {} },
  { name: 'minimal-iwarp', profile: 'minimal-iwarp', settings: {} },
  { name: 'connectx-ib', profile: 'connectx-ib', settings: {} },
  { name: 'connectx-roce-cm', profile: 'connectx-roce', settings: { ms_async_rdma_cm: true } },
  { name: 'minimal-roce', profile: 'minimal-roce', settings: {} },
  { name: 'minimal-roce-cm', profile: 'minimal-roce', settings: { ms_async_rdma_cm: true } },
];

/** The backend that suits a host's card. @param {import('./host.js').Host} host */
export function backendOn(host) {
  return withSchema((host.profile.kind === 'iwarp' ? createIwarpBackend : createRdmaBackend)(host.provider));
}

/**
 * An RDMA backend that works on loopback, in real time, for `openBackend` or the `backends` option. A broken rule of
 * verbs is an uncaught exception. `host` plants faults, and `host.live()` shows what is open.
 * @param {import('./host.js').HostOptions['profile']} profile
 */
export function modelBackend(profile = 'x722', seed = Number(process.env.VERBLINE_SEED ?? 1)) {
  const host = new Wire({ seed, clock: 'real' }).addHost({ profile, ipoib: true });
  return Object.assign(backendOn(host), { host });
}
