import type { ProbeResult, VerblineError } from '@verbline/core';
import { requireInstalled } from '@verbline/core/util/package';
import type { ShmAddon } from '@verbline/native';

/** The bits of an event's flags. The first three are what an end publishes as its state. */
export const Flag = { ended: 1, closed: 2, reset: 4, hungUp: 8, leftUnread: 16, corrupt: 32 } as const;

let loaded: ShmAddon | undefined;

/** Throws if the addon was not built or cannot be loaded. */
export function addon(): ShmAddon {
  loaded ??= requireInstalled<typeof import('@verbline/native')>('./native/index.cjs').loadShmAddon();
  return loaded;
}

export function probeAddon(): ProbeResult {
  try {
    addon();
    return { usable: true };
  } catch (error) {
    const { message: reason, hint } = error as VerblineError;
    if (hint === undefined) throw error;
    return { usable: false, reason, hint };
  }
}
