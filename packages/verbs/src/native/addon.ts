import { lazyAddon } from '@verbline/core/util/package';
import type { Addon } from '@verbline/native';

/** Throws if the addon was not built or cannot be loaded. */
export const addon = lazyAddon<Addon>('loadAddon');
