import type { ProbeResult } from '@verbline/core';
import { errorCode } from '@verbline/core/internal';
import { packageFolder, requireInstalled } from '@verbline/core/lean';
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
  if (process.platform !== 'linux') {
    return { usable: false, reason: 'it needs Linux', hint: 'Use async+posix on this system.' };
  }
  try {
    addon();
    return { usable: true };
  } catch (error) {
    const built = errorCode(error) !== 'MODULE_NOT_FOUND';
    return {
      usable: false,
      reason: built ? `its addon cannot be loaded (${(error as Error).message})` : 'its addon was not built',
      hint: `Install g++, make and python3, then run: npm run --prefix ${packageFolder()} build:native`,
    };
  }
}
