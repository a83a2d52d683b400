import type { Config } from '@verbline/config';
import { LayeredConfig, NETWORKS, type NetworkName } from '@verbline/config/internal';
import type { Backend, OpenOptions, Transport } from '@verbline/core';
import { checkObject, invalidArgument } from '@verbline/core/util/arguments';
import { warningSink } from '@verbline/core/util/diagnostics';
import { type Configured, configure } from './configure.js';
import { joinFailures } from './failures.js';
import { networkAddress } from './network-address.js';
import { checkPortRange, NetworkTransport } from './network-transport.js';
import { NetworkView } from './network-view.js';
import { openNetwork } from './open-network.js';
import type { SettingValues } from './settings.js';

/** A program's two networks, each with its own backend, device and address. */
export interface Stack extends AsyncDisposable {
  /** `listen()` takes its address from `public_network` or `public_addr`, and its port from the configured range. */
  readonly public: Transport;
  /** Likewise. With no address of its own it takes the public network's. */
  readonly cluster: Transport;
  readonly config: Config<SettingValues>;
  /** Closes both. May be called twice. */
  close(): Promise<void>;
}

export interface StackOptions<Outside extends readonly Backend[] = readonly Backend[]> extends OpenOptions {
  /** Outside backends that an `ms_type` may name. */
  backends?: Outside;
}

export interface TransportOptions<Outside extends readonly Backend[] = readonly Backend[]>
  extends StackOptions<Outside> {
  /** Whose forms of the settings apply, such as `ms_cluster_async_rdma_device_name`. `'public'` by default. */
  network?: NetworkName;
}

export async function openTransport(
  msType: string | undefined,
  settings: object,
  { backends, onWarning, network = 'public' }: TransportOptions,
): Promise<Transport> {
  if (!NETWORKS.includes(network)) throw invalidArgument('network', "'public' or 'cluster'", network);
  if (msType !== undefined && typeof msType !== 'string') {
    throw invalidArgument('ms_type', "a string such as 'async+rdma'", msType);
  }
  const warn = warningSink(onWarning);
  const { config, registry } = configure(withType(settings, msType), backends, warn);
  return openNetwork(new NetworkView(config, network), registry, warn);
}

/** The argument beats every way in which the settings could name a type. */
function withType(settings: object, msType: string | undefined): object {
  if (!msType) return settings;
  const given = Object.entries(settings instanceof LayeredConfig ? settings.settings : settings);
  const others = given.filter(([key]) => !/^(verbline_)?ms_(public_|cluster_)?type$/.test(key));
  return { ...Object.fromEntries(others), ms_type: msType };
}

export async function openStack(given: object, options: StackOptions): Promise<Stack> {
  checkObject("createStack's configuration", given);
  checkObject("createStack's options", options);
  const warn = warningSink(options.onWarning);
  const configured = configure(given, options.backends, warn);
  const open = (name: NetworkName) => openStackNetwork(configured, name, warn);
  const outcomes = await Promise.all(NETWORKS.map((name) => open(name).catch((error: Error) => error)));
  const close = async (): Promise<void> => {
    await Promise.all(outcomes.map((outcome) => outcome instanceof Error || outcome.close()));
  };
  const failed = outcomes.filter((outcome) => outcome instanceof Error);
  if (failed[0]) {
    await close();
    if (failed[0].message === failed[1]?.message) throw failed[0];
    const lines = failed.map((error) => `The ${NETWORKS[outcomes.indexOf(error)]} network: ${error.message}`);
    throw joinFailures(failed, lines);
  }
  const [front, back] = outcomes as [Transport, Transport];
  const config = configured.config as Config as Config<SettingValues>;
  return { public: front, cluster: back, config, close, [Symbol.asyncDispose]: close };
}

export async function openStackNetwork(
  { config, registry }: Configured,
  name: NetworkName,
  warn: NonNullable<OpenOptions['onWarning']>,
): Promise<Transport> {
  const view = new NetworkView(config, name);
  checkPortRange(view);
  const transport = new NetworkTransport(await openNetwork(view, registry, warn), view);
  try {
    // With retries, the address may still be on its way.
    if (mustHaveAddress(view) && view.get('ms_bind_retry_count') === 1) networkAddress(view);
    return transport;
  } catch (error) {
    await transport.close();
    throw error;
  }
}

/** A shared file names networks that a client is not on, nor a monitor on the cluster's. They hear at `listen`. */
export function mustHaveAddress({ config, name }: NetworkView): boolean {
  const exempt = name === 'public' ? ['client'] : ['client', 'mon', 'mgr', 'mds'];
  return !exempt.includes(config.sources.identity?.type ?? '');
}
