import { type ProbeResult, VerblineError } from '@verbline/core';
import { formatBytes } from '@verbline/core/internal';
import type { Fabric } from '../fabric.js';
import { LOCK_LIMIT_HINT } from '../failures.js';
import type { VerbsSettings } from '../settings.js';
import { PAGE_BYTES } from '../stream/message.js';
import { Locator, type RdmaType } from './locator.js';

/** Says whether a backend can run here, opening nothing. `checkMore` throws what a backend has to add. */
export function probeBackend(
  fabric: Fabric,
  settings: VerbsSettings,
  { type, cm }: { type: RdmaType; cm: boolean },
  checkMore?: (locator: Locator) => void,
): ProbeResult {
  const host = fabric.probe({ cm });
  if (!host.usable) return host;
  try {
    const locator = new Locator(fabric, settings, type);
    const access = fabric.probe({ cm, devices: locator.candidates().map(({ device }) => device) });
    if (!access.usable) return access;
    checkMore?.(locator);
  } catch (error) {
    if (!(error instanceof VerblineError)) throw error;
    return { usable: false, reason: error.message, hint: error.hint, code: error.code };
  }
  const limit = fabric.lockLimit();
  if (limit >= PAGE_BYTES) return { usable: true };
  const reason = `the locked-memory limit is ${formatBytes(limit)}, and each connection needs ${formatBytes(PAGE_BYTES)}`;
  return { usable: false, reason, hint: LOCK_LIMIT_HINT, code: 'ERR_VERBLINE_MEMORY_LIMIT' };
}
