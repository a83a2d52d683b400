import { formatAddress, type Listener, type Transport, type TransportAddress } from '@verbline/core';
import { daemonize, ready } from '@verbline/stack';
import type { Command } from 'commander';
import type { Context } from './context.js';
import * as parse from './parse.js';
import { PidFile } from './pid-file.js';
import { dropPrivileges } from './privileges.js';
import { toWarning, usageError } from './report.js';

export interface ListeningOptions {
  daemonize?: boolean;
  pidFile?: string;
  logFile?: string;
  setuser?: string;
  setgroup?: string;
  metrics?: { host: string; port: number };
}

/** What a listening command has started. */
export interface Service {
  transports: Transport[];
  addresses: TransportAddress[];
  /** Ends the command when it settles, for a service that can finish or fail by itself. */
  done?: Promise<unknown>;
  close(): Promise<unknown>;
}

const GROUP = 'Options when listening:';

export function listeningOptions(command: Command): void {
  command
    .optionsGroup(GROUP)
    .option('--daemonize', 'go into the background once listening; a failure before that is still printed')
    .option('--pid-file <file>', 'hold the process id there while running')
    .option('--log-file <file>', 'append messages there')
    .option('--setuser <user>', 'change to this user, and its groups, before listening')
    .option('--setgroup <group>', 'change to this group before listening')
    .option('--metrics <host:port>', 'serve Prometheus metrics there, over TCP', parse.address)
    .optionsGroup('Options:');
}

/** For a run that does not listen, in which these options would do nothing. */
export function refuseListeningOptions(command: Command): void {
  const given = command.options.find(
    (option) => option.helpGroupHeading === GROUP && command.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (given) throw usageError(`${given.long} is only for listening`, `Add --listen, or leave ${given.long} out.`);
}

/**
 * Runs a service until SIGTERM or SIGINT. `prepare` runs before the user changes, to read files and load code that the
 * new user may be unable to reach. It must open no device.
 */
export async function serve(
  context: Context,
  options: ListeningOptions,
  start: () => Promise<Service>,
  prepare: () => Promise<unknown> = () => context.transport(),
): Promise<void> {
  if (options.daemonize) await daemonize({ logFile: options.logFile });
  else if (options.logFile !== undefined) context.openLog(options.logFile);
  const stopped = stopSignal();
  try {
    await prepare();
    const metrics = options.metrics && { ...options.metrics, ...(await import('./metrics.js')) };
    using _pidFile = options.pidFile === undefined ? undefined : new PidFile(options.pidFile);
    dropPrivileges(options.setuser, options.setgroup);
    const service = await start();
    await using _service = { [Symbol.asyncDispose]: async () => void (await service.close()) };
    await using exporter = await metrics?.serveMetrics(metrics, service);
    const ended = Promise.race([stopped, service.done ?? stopped]);
    announce(context, service.addresses, exporter?.url);
    const [signal] = await Promise.all([ended, ready()]);
    if (typeof signal === 'string') context.log({ event: 'stopping', signal }, `stopping on ${signal}`);
  } catch (error) {
    context.logFailure(toWarning(error));
    throw error;
  }
}

/** The service of one listener, which ends if the listener fails. */
export function listenerService(listener: Listener, transport: Transport): Service {
  return {
    addresses: listener.addresses(),
    transports: [transport],
    done: new Promise((_, reject) => listener.on('error', reject)),
    close: () => transport.close(),
  };
}

/** A second signal has its usual effect, so that a slow stop can be cut short. */
function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    const stop = (signal: NodeJS.Signals): void => {
      process.off('SIGTERM', stop).off('SIGINT', stop);
      resolve(signal);
    };
    process.on('SIGTERM', stop).on('SIGINT', stop);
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
