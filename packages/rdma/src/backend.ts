import type { Backend, BackendContext, Driver } from '@verbline/core';
import { CephCmDriver, CmDriver, type Fabric, probeBackend, Site } from '@verbline/verbs';
import { CephTcpDriver } from './ceph-driver.js';
import { GidChooser } from './gid-chooser.js';
import { type RdmaSettings, rdmaSettings } from './settings.js';
import { TcpDriver } from './tcp-driver.js';

const type = 'async+rdma';
const GID_SETTINGS = ['ms_async_rdma_gid_idx', 'ms_async_rdma_local_gid', 'ms_async_rdma_roce_ver'] as const;

function createDriver(fabric: Fabric, settings: RdmaSettings, context: BackendContext): Driver {
  const site = new Site(fabric, settings, context, type);
  const [OverTcp, ByCm] =
    settings.ms_async_rdma_wire === 'ceph' ? [CephTcpDriver, CephCmDriver] : [TcpDriver, CmDriver];
  if (!settings.ms_async_rdma_cm) return new OverTcp(site, new GidChooser(fabric, settings, site.locator));
  for (const key of GID_SETTINGS.filter((name) => (settings[name] ?? '') !== '')) {
    context.warn({
      code: 'VERBLINE_SETTING_IGNORED',
      message: `${key} has no effect with ms_async_rdma_cm, since rdma-cm takes the GID of the local address`,
      hint: 'Remove one of the two settings.',
    });
  }
  return new ByCm(site);
}

export function createRdmaBackend(fabric: Fabric): Backend<typeof rdmaSettings> {
  return {
    name: type,
    settings: rdmaSettings,
    portOffset: 1,
    probe: (settings) =>
      probeBackend(fabric, settings, { type, cm: settings.ms_async_rdma_cm }, (locator) => {
        if (!settings.ms_async_rdma_cm) new GidChooser(fabric, settings, locator).checkSettings();
      }),
    create: (settings, context) => createDriver(fabric, settings, context),
  };
}
