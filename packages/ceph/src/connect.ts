import type { Config } from '@verbline/config';
import { checkObject, checkTransport } from '@verbline/core/util/arguments';
import { untilAborted, withDeadline } from '@verbline/core/util/deadline';
import { warningSink } from '@verbline/core/util/diagnostics';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import type { Settings } from '@verbline/stack';
import { openStackNetwork } from '@verbline/stack/internal';
import type { MonitorClient, MonitorClientOptions } from './api.js';
import { Client, timeoutOf } from './client.js';
import { configureClient } from './configuration.js';
import { monitorDialer, NoBanner, upgradingDialer } from './dial.js';
import { Hunter, resolveTargets } from './hunter.js';
import { planLogin } from './login.js';
import { findSeeds } from './monitor-seeds.js';

/** On Ceph's RDMA wire a connection pins over 2 MiB, and each reply takes one of its 16 receives. */
const ON_RDMA = { parallel: 2, inFlight: 8 };
const ON_TCP = { parallel: Number.POSITIVE_INFINITY, inFlight: 64 };
/** Failures that may pass by themselves: a monitor without quorum disconnects, or stays silent. */
const PASSING = new Set(['ETIMEDOUT', 'ECONNRESET', 'EPIPE', 'EAI_AGAIN']);
/** Even a busy monitor, or one without quorum, sends its banner sooner than this. */
const MUTE_MILLISECONDS = 4000;
const DAY = 86_400_000;

/**
 * Resolves once a monitor has let us in and sent its monmap. With no configuration it reads the file and environment
 * that `ceph` would. It rejects at once if every monitor refuses, and else keeps trying until `timeout`.
 */
export async function connectMonitors(
  configuration?: Config<object> | Settings,
  options: MonitorClientOptions = {},
): Promise<MonitorClient> {
  checkObject('options', options);
  const warn = warningSink(options.onWarning);
  const configured = await configureClient(configuration, options.name, warn);
  const { config } = configured;
  const milliseconds = (key: string): number => Math.ceil((config.get(key) as number) * 1000);
  const defaultTimeout = milliseconds('ms_request_timeout');
  const timeout = timeoutOf(options, defaultTimeout);
  const started = performance.now();
  const seeds = await withDeadline({ timeout, onExpiry: () => noSeeds(timeout), signals: [options.signal] }, (signal) =>
    findSeeds(config, signal),
  );
  const plan = planLogin(config);
  const transport = options.transport ?? (await openStackNetwork(configured, 'public', warn));
  checkTransport(transport);
  const release = async (): Promise<void> => (options.transport ? undefined : transport.close());

  const dial = monitorDialer(transport, config.settings, plan);
  const { parallel, inFlight } = /async\+(rdma|iwarp)/.test(transport.type) ? ON_RDMA : ON_TCP;
  const pause = milliseconds('ms_initial_backoff');
  const hunter = new Hunter(dial, {
    parallel: Math.min(parallel, (config.get('mon_client_hunt_parallel') as number) || parallel),
    // The members of a list are dialled in turn.
    timeout: milliseconds('mon_client_hunt_interval') * transport.type.split(',').length,
    pause,
    maxPause: milliseconds('ms_max_backoff'),
  });
  try {
    const left = Math.max(1, Math.round(timeout - (performance.now() - started)));
    const limit = { timeout: left, onExpiry: () => noMonitor(timeout, hunter.lastError), signals: [options.signal] };
    const connection = await withDeadline(limit, (signal) => {
      const targets = () => untilAborted(resolveTargets(seeds()), signal);
      return hunter.hunt({
        targets,
        dial: upgradingDialer(dial, transport, plan),
        onRoundFailed: giveUpUnlessPassing,
        signal,
      });
    });
    const pingInterval = milliseconds('mon_client_ping_interval');
    const pingTimeout = milliseconds('mon_client_ping_timeout') || DAY;
    const times = { timeout: defaultTimeout, pause, pingInterval, pingTimeout };
    const bytesRead = transport.type.includes('iwarp') ? () => transport.stats().bytesRead : undefined;
    return new Client(connection, { dial, hunter, inFlight, bytesRead, warn, release, ...times });
  } catch (error) {
    await release();
    throw error;
  }
}

function giveUpUnlessPassing(lastError: VerblineError, failures: Error[]): void {
  const isMute = (error: Error): boolean => error instanceof NoBanner && error.waited >= MUTE_MILLISECONDS;
  if (failures.some((error) => PASSING.has(errorCode(error) ?? '') && !isMute(error))) return;
  const mute = failures.find(isMute) as NoBanner | undefined;
  if (!mute || lastError.code.startsWith('ERR_')) throw lastError;
  throw new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', lastError.message, { hint: mute.hint, cause: lastError.cause });
}

function noSeeds(timeout: number): VerblineError {
  const hint = 'Check the name servers in /etc/resolv.conf, or set mon_host.';
  return new VerblineError('ETIMEDOUT', `mon_host is not set, and DNS gave no answer within ${timeout} ms`, { hint });
}

function noMonitor(timeout: number, cause: VerblineError | undefined): VerblineError {
  const message = `No monitor answered within ${timeout} ms${cause ? `\n${cause.message}` : ''}`;
  const hint = cause?.hint ?? 'Check mon_host and ms_type, and that the monitors are running and have a quorum.';
  return new VerblineError('ETIMEDOUT', message, { hint, cause });
}
