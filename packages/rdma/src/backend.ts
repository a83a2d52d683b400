import type { BackendContext } from '@verbline/core/backend/backend';
import type { KnownBackend } from '@verbline/core/backend/parse-settings';
import {
  CmConnector,
  type Connector,
  createVerbsDriver,
  nativeProvider,
  PortResolver,
  type Provider,
  probeBackend,
} from '@verbline/verbs';
import { cephGidChooser } from './ceph-gid.js';
import { cmRules } from './cm-rules.js';
import { GidChooser } from './gid.js';
import { choosePartition } from './partition.js';
import { quirksOf } from './quirks.js';
import { type RdmaSettings, rdmaSpecs } from './settings.js';
import { cephRecords } from './tcp/ceph-record.js';
import { tcpConnector } from './tcp/connector.js';
import { ownRecords } from './tcp/own-records.js';

const type = 'async+rdma';
const GID_SETTINGS = ['ms_async_rdma_gid_idx', 'ms_async_rdma_local_gid', 'ms_async_rdma_roce_ver'] as const;

function createConnector(provider: Provider, settings: RdmaSettings, { warn, isSet }: BackendContext): Connector {
  const resolver = new PortResolver(provider, settings, type);
  const marking = {
    serviceLevel: settings.ms_async_rdma_sl,
    forcesLevel: isSet?.('ms_async_rdma_sl') ?? false,
    trafficClass: settings.ms_async_rdma_dscp,
  };
  const warnIgnored = (keys: readonly (keyof RdmaSettings)[], why: string, hint: string): void => {
    for (const key of keys.filter((name) => (settings[name] ?? '') !== '')) {
      warn({ code: 'VERBLINE_SETTING_IGNORED', message: `${key} has no effect ${why}`, hint });
    }
  };
  if (settings.ms_async_rdma_cm) {
    const why = 'with ms_async_rdma_cm, since rdma-cm takes the GID and partition of the local address';
    warnIgnored([...GID_SETTINGS, 'ms_async_rdma_pkey'], why, 'Remove one of the two settings.');
    return new CmConnector(resolver, cmRules(marking));
  }
  const partitionOf = choosePartition.bind(undefined, provider, settings.ms_async_rdma_pkey);
  if (settings.ms_async_rdma_wire === 'ceph') {
    warnIgnored(GID_SETTINGS.slice(1), "on Ceph's wire, since Ceph ignores it too", 'Use ms_async_rdma_gid_idx.');
    return tcpConnector(cephRecords, cephGidChooser(resolver, settings), partitionOf, marking);
  }
  const gids = new GidChooser(resolver, settings);
  return tcpConnector(ownRecords, (local) => gids.choose(local), partitionOf, marking);
}

export function createRdmaBackend(provider = nativeProvider()): KnownBackend<typeof rdmaSpecs> {
  return {
    name: type,
    specs: rdmaSpecs,
    probe: (settings) =>
      probeBackend(provider, settings, { type, cm: settings.ms_async_rdma_cm }, (resolver) => {
        if (!settings.ms_async_rdma_cm && settings.ms_async_rdma_wire !== 'ceph')
          new GidChooser(resolver, settings).checkSettings();
      }),
    create(settings, context) {
      const connector = createConnector(provider, settings, context);
      return createVerbsDriver({ type, provider, connector, quirksOf }, settings, context);
    },
  };
}
