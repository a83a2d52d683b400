import { requireInstalled } from '@verbline/core/util/package';
import type { Addon } from '@verbline/native';

let loaded: Addon | undefined;

/** Throws if the addon was not built or cannot be loaded. */
export function addon(): Addon {
  loaded ??= requireInstalled<typeof import('@verbline/native')>('./native/index.cjs').loadAddon();
  return loaded;
}
