import type { KnownBackend } from '@verbline/core/backend/parse-settings';
import {
  CmConnector,
  createVerbsDriver,
  nativeProvider,
  PortResolver,
  type Provider,
  probeBackend,
  verbsSpecs,
} from '@verbline/verbs';
import { cmRules } from './cm-rules.js';
import { quirksOf } from './quirks.js';

const type = 'async+iwarp';

export function createIwarpBackend(provider: Provider = nativeProvider()): KnownBackend<typeof verbsSpecs> {
  return {
    name: type,
    specs: verbsSpecs,
    probe: (settings) => probeBackend(provider, settings, { type, cm: true }),
    create(settings, context) {
      const resolver = new PortResolver(provider, settings, type);
      const connector = new CmConnector(provider, resolver, cmRules, settings);
      return createVerbsDriver({ type, provider, connector, quirksOf }, settings, context);
    },
  };
}
