import type { Listener, Transport, TransportAddress } from '@verbline/core/api/contract';
import { formatAddress, type HostPort } from '@verbline/core/util/address';
import { daemonize, ready } from '@verbline/stack';
import type { Context } from './context.js';
import { holdPidFile } from './pid-file.js';
import { dropPrivileges } from './privileges.js';
import { toWarning } from './report.js';

export interface ListeningOptions {
  daemonize?: boolean;
  pidFile?: string;
  logFile?: string;
  setuser?: string;
  setgroup?: string;
  metrics?: HostPort;
}

/** What a listening command has started. */
export interface Service {
  transports: Transport[];
  addresses: TransportAddress[];
  /** Ends the command when it settles. */
  done: Promise<unknown>;
  close(): Promise<unknown>;
}

/**
 * Runs a service until it ends or a signal comes, which it then gives. `prepare` runs before the user changes, to read
 * files and load code that the new user may be unable to reach. It must open no device.
 */
export async function serve(
  context: Context,
  options: ListeningOptions,
  start: () => Promise<Service>,
  prepare: () => Promise<unknown> = () => context.transport(),
): Promise<NodeJS.Signals | undefined> {
  // A service goes on when nobody reads its messages any more.
  context.logTo.removeAllListeners('error').on('error', () => {});
  if (options.daemonize) await daemonize({ logFile: options.logFile });
  else if (options.logFile !== undefined) context.openLog(options.logFile);
  const stopped = stopSignal();
  try {
    await prepare();
    const metrics = options.metrics && { ...options.metrics, ...(await import('./metrics.js')) };
    using _pidFile = options.pidFile === undefined ? undefined : holdPidFile(options.pidFile);
    dropPrivileges(options.setuser, options.setgroup);
    const service = await start();
    await using _service = { [Symbol.asyncDispose]: async () => void (await service.close()) };
    await using exporter = await metrics?.serveMetrics(metrics, service);
    const ended = Promise.race([stopped, service.done.then(() => undefined)]);
    announce(context, service.addresses, exporter?.url);
    const [signal] = await Promise.all([ended, ready()]);
    if (signal) context.log({ event: 'stopping', signal }, `stopping on ${signal}`);
    return signal;
  } catch (error) {
    context.logFailure(toWarning(error));
    throw error;
  }
}

/** A service that ends if one of its listeners fails. */
export function listenerService(listeners: Listener[], transports: Transport[]): Service {
  return {
    addresses: listeners.flatMap((listener) => listener.addresses()),
    transports,
    done: new Promise((_, reject) => listeners.map((listener) => listener.on('error', reject))),
    close: () => Promise.all(transports.map((transport) => transport.close())),
  };
}

/** A second signal ends the process at once, so that a slow stop can be cut short. */
export function stopSignal(): Promise<NodeJS.Signals> {
  let count = 0;
  return new Promise((resolve) => {
    const stop = (signal: NodeJS.Signals): void => (count++ === 0 ? resolve(signal) : process.exit(1));
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, stop);
  });
}

function announce(context: Context, addresses: TransportAddress[], metrics: string | undefined): void {
  const list = addresses
    .map((address) => `${address.port ? formatAddress(address) : address.host} (${address.type})`)
    .join(', ');
  context.log(
    { event: 'listening', ...addresses[0], addresses, pid: process.pid, metrics },
    `listening on ${list}${metrics ? `; metrics at ${metrics}` : ''}`,
  );
}
