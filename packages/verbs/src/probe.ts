import { type ProbeResult, VerblineError } from '@verbline/core';
import { formatBytes } from '@verbline/core/util/text';
import { PortResolver, type RdmaType } from './connect/port-resolver.js';
import { isOutOfDescriptors, LOCK_LIMIT_HINT } from './device/errors.js';
import type { Provider } from './device/provider.js';
import type { VerbsSettings } from './settings.js';
import { PAGE_BYTES } from './wire/stream/message.js';

/** Says whether a backend can run here, opening nothing. `checkMore` throws what a backend has to add. */
export function probeBackend(
  provider: Provider,
  settings: VerbsSettings,
  { type, cm }: { type: RdmaType; cm: boolean },
  checkMore?: (resolver: PortResolver) => void,
): ProbeResult {
  const host = provider.probe({ cm });
  if (!host.usable) return host;
  try {
    const resolver = new PortResolver(provider, settings, type);
    const access = provider.probe({ cm, devices: resolver.candidates().map(({ device }) => device) });
    if (!access.usable) return access;
    checkMore?.(resolver);
  } catch (error) {
    if (!(error instanceof VerblineError) || isOutOfDescriptors(error)) throw error;
    return { usable: false, reason: error.message, hint: error.hint, code: error.code };
  }
  const limit = provider.lockLimit();
  if (limit >= 2 * PAGE_BYTES) return { usable: true };
  const reason = `the locked-memory limit is ${formatBytes(limit)}, and a first connection needs ${formatBytes(2 * PAGE_BYTES)}`;
  return { usable: false, reason, hint: LOCK_LIMIT_HINT, code: 'ERR_VERBLINE_MEMORY_LIMIT' };
}
