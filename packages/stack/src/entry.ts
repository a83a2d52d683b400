// Each function loads what it needs when it is called, so that a program with no settings loads no reader of them.
import type { Config, LoadOptions } from '@verbline/config';
import type { Transport } from '@verbline/core/api/contract';
import type { Backend } from '@verbline/core/backend/backend';
import { DEFAULT_MS_TYPE } from '@verbline/core/backend/ms-type';
import type { KnownBackend } from '@verbline/core/backend/parse-settings';
import { DriverTransport } from '@verbline/core/transport/driver-transport';
import { openKnownBackend } from '@verbline/core/transport/open-backend';
import { POSIX_TYPE } from '@verbline/core/transport/tcp';
import { checkObject } from '@verbline/core/util/arguments';
import { createPosixDriver } from '@verbline/posix/backend';
import type { Settings, SettingValues } from './settings.js';
import type { Stack, StackOptions, TransportOptions } from './stack.js';

const builtIn = new Map<string | undefined, () => Promise<KnownBackend>>([
  ['async+shm', async () => (await import('@verbline/shm/backend')).shmBackend],
  ['async+rdma', async () => (await import('@verbline/rdma/backend')).createRdmaBackend()],
  ['async+iwarp', async () => (await import('@verbline/iwarp/backend')).createIwarpBackend()],
]);

export interface ConfigOptions<Outside extends readonly Backend[] = readonly Backend[]> extends LoadOptions {
  settings?: NoInfer<Settings<Outside>>;
  /** Outside backends, whose settings are then checked too. `createStack` remembers them. */
  backends?: Outside;
}

/**
 * Gives the transport that `msType` names, or else the settings' own `ms_type`. Reads no file and no environment,
 * opens no device, and rejects if the transport cannot run here.
 */
export async function createTransport<const Outside extends readonly Backend[] = []>(
  msType?: string,
  settings: NoInfer<Settings<Outside>> = {},
  options: TransportOptions<Outside> = {},
): Promise<Transport> {
  checkObject('settings', settings);
  checkObject("createTransport's options", options);
  const isPlain = Object.keys(settings).length === 0 && Object.keys(options).every((key) => key === 'onWarning');
  if (isPlain && [POSIX_TYPE, 'async'].includes(msType ?? DEFAULT_MS_TYPE)) {
    return new DriverTransport(POSIX_TYPE, createPosixDriver());
  }
  const load = isPlain && builtIn.get(msType);
  if (load) return openKnownBackend(await load(), {}, options);
  const { openTransport } = await import('./stack.js');
  return openTransport(msType, settings, options);
}

/** Gives the public and the cluster network. Probes both, opens no device, and rejects if either cannot run here. */
export async function createStack<const Outside extends readonly Backend[] = []>(
  config: Config<object> | NoInfer<Settings<Outside>> = {},
  options: StackOptions<Outside> = {},
): Promise<Stack> {
  const { openStack } = await import('./stack.js');
  return openStack(config, options);
}

/**
 * Reads the layers, weakest first: defaults, the file, the environment, `args` and `settings`. Rejects with one error
 * that lists every bad value with its place.
 */
export async function loadConfig<const Outside extends readonly Backend[] = []>(
  options: ConfigOptions<Outside> = {},
): Promise<Config<SettingValues<Outside>>> {
  const { load } = await import('./configure.js');
  return load(options) as Config as Config<SettingValues<Outside>>;
}
