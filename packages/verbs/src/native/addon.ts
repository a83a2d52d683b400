import { type Addon, loadAddon, packageFolder } from '@verbline/native';

let loaded: Addon | undefined;

/** Throws if the addon was not built or cannot be loaded. */
export function addon(): Addon {
  loaded ??= loadAddon();
  return loaded;
}

export function addonBuildCommand(): string {
  return `npm run --prefix ${packageFolder} build:native`;
}
