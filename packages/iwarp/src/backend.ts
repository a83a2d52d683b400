import type { KnownBackend } from '@verbline/core/backend/parse-settings';
import {
  CmConnector,
  createVerbsDriver,
  nativeProvider,
  PortResolver,
  probeBackend,
  verbsSpecs,
} from '@verbline/verbs';
import { cmRules } from './cm-rules.js';
import { quirksOf } from './quirks.js';

const type = 'async+iwarp';

export function createIwarpBackend(provider = nativeProvider()): KnownBackend<typeof verbsSpecs> {
  return {
    name: type,
    specs: verbsSpecs,
    probe: (settings) => probeBackend(provider, settings, { type, cm: true }),
    create(settings, context) {
      const connector = new CmConnector(new PortResolver(provider, settings, type), cmRules);
      return createVerbsDriver({ type, provider, connector, quirksOf }, settings, context);
    },
  };
}
