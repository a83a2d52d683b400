import type { Backend } from '@verbline/core';
import { CmConnector, PortResolver, type Provider, probeBackend, VerbsDriver, verbsSettings } from '@verbline/verbs';
import { cmRules } from './cm-rules.js';
import { quirksOf } from './quirks.js';

const type = 'async+iwarp';

export function createIwarpBackend(provider: Provider): Backend<typeof verbsSettings> {
  return {
    name: type,
    settings: verbsSettings,
    portOffset: 2,
    probe: (settings) => probeBackend(provider, settings, { type, cm: true }),
    create(settings, context) {
      const resolver = new PortResolver(provider, settings, type);
      const connector = new CmConnector(provider, resolver, cmRules, settings.ms_async_rdma_dscp);
      return new VerbsDriver({ type, provider, connector, quirksOf }, settings, context);
    },
  };
}
