import type { Transport } from '../api/contract.js';
import type { Backend } from '../backend/backend.js';
import { parseSettings } from '../backend/parse-settings.js';
import { schemaOf } from '../backend/setting.js';
import { type OpenOptions, startBackend, transportSpecs } from './start-backend.js';

export const transportSettings = schemaOf(transportSpecs);

/** Checks a backend's settings, probes it, and gives its transport. Rejects if the backend cannot run here. */
export async function openBackend(
  backend: Backend,
  settings: object = {},
  options: OpenOptions = {},
): Promise<Transport> {
  const common = parseSettings(transportSettings, settings);
  const own = parseSettings(backend.settings, settings);
  const isSet = (key: string): boolean => (settings as Record<string, unknown>)[key] !== undefined;
  return startBackend(backend, { common, own, isSet }, options);
}
