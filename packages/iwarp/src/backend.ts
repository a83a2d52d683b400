import type { Backend } from '@verbline/core';
import { CephCmDriver, CmDriver, type Fabric, probeBackend, Site, verbsSettings } from '@verbline/verbs';

const type = 'async+iwarp';

/**
 * The shared protocol already keeps to iWARP's rules and the X722's limits: the dialler speaks first, nothing is sent
 * without a credit, and no immediate data, shared receive queue, memory window or second scatter entry is used.
 */
export function createIwarpBackend(fabric: Fabric): Backend<typeof verbsSettings> {
  return {
    name: type,
    settings: verbsSettings,
    portOffset: 2,
    probe: (settings) => probeBackend(fabric, settings, { type, cm: true }),
    create: (settings, context) => {
      const site = new Site(fabric, settings, context, type);
      return settings.ms_async_rdma_wire === 'ceph' ? new CephCmDriver(site) : new CmDriver(site);
    },
  };
}
