import type { BuiltInBackend } from '@verbline/core/internal';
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

export function createIwarpBackend(provider: Provider = nativeProvider()): BuiltInBackend<typeof verbsSpecs> {
  return {
    name: type,
    specs: verbsSpecs,
    portOffset: 2,
    probe: (settings) => probeBackend(provider, settings, { type, cm: true }),
    create(settings, context) {
      const resolver = new PortResolver(provider, settings, type);
      const connector = new CmConnector(provider, resolver, cmRules, settings);
      return createVerbsDriver({ type, provider, connector, quirksOf }, settings, context);
    },
  };
}
