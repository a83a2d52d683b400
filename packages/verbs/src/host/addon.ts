import { createRequire } from 'node:module';
import type { Addon } from '@verbline/native';

const require = createRequire(import.meta.url);
let loaded: Addon | undefined;

function loader(): typeof import('@verbline/native') {
  return require('../../../../native/index.cjs');
}

/** Throws if the addon was not built or cannot be loaded. */
export function addon(): Addon {
  loaded ??= loader().loadAddon();
  return loaded;
}

export function addonBuildCommand(): string {
  return `npm run --prefix ${loader().packageFolder} build:native`;
}
