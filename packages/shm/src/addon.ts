import { lazyAddon } from '@verbline/core/util/package';
import type { ShmAddon } from '@verbline/native';

/** The bits of an event's flags. The first three are what an end publishes as its state. */
export const Flag = { ended: 1, closed: 2, reset: 4, hungUp: 8, leftUnread: 16, corrupt: 32 } as const;

/** Throws if the addon was not built or cannot be loaded. */
export const addon = lazyAddon<ShmAddon>('loadShmAddon');
