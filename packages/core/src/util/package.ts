// A bundler cannot take in native code, so it is loaded from the installed package, from a bundle too.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ProbeResult } from '../backend/backend.js';
import { VerblineError } from './errors.js';

const OWN_PATH = join('packages', 'core', 'dist', 'util', 'package.js');

function thisFile(): string {
  try {
    return fileURLToPath(import.meta.url);
  } catch {
    // A CommonJS bundle has no `import.meta`, and bundlers warn of one that is outside a `try`.
    return __filename;
  }
}

export function packageFolder(): string {
  const file = thisFile();
  if (file.endsWith(OWN_PATH)) return file.slice(0, -OWN_PATH.length - 1);
  try {
    return dirname(createRequire(file).resolve('verbline/package.json'));
  } catch (cause) {
    const hint = 'Install verbline where the bundle runs, and bundle with --external:verbline.';
    const message = `verbline's native code cannot be bundled, and the package is not installed near ${file}. ${hint}`;
    throw new VerblineError('ERR_VERBLINE_UNAVAILABLE', message, { hint, cause });
  }
}

/** Loads a dependency, or a file by its path from the package's root. */
export function requireInstalled<Exports>(specifier: string): Exports {
  return createRequire(join(packageFolder(), 'package.json'))(specifier);
}

/** Gives a function that loads an addon at its first call. */
export function lazyAddon<Addon>(loader: 'loadAddon' | 'loadShmAddon'): () => Addon {
  let loaded: Addon | undefined;
  return () => (loaded ??= requireInstalled<Record<typeof loader, () => Addon>>('./native/index.cjs')[loader]());
}

export function addonFault(addon: () => unknown): Extract<ProbeResult, { usable: false }> | undefined {
  try {
    addon();
    return undefined;
  } catch (error) {
    const { message: reason, hint } = error as VerblineError;
    if (hint === undefined) throw error;
    return { usable: false, reason, hint };
  }
}
