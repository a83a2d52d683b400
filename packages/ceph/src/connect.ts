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
import { byPriority, Hunter, resolveTargets } from './hunter.js';
import { milliseconds, readLimits } from './limits.js';
import { planLogin } from './login.js';
import { findSeeds } from './monitor-seeds.js';

/** Failures that may pass by themselves: a monitor without quorum disconnects, or stays silent. */
const PASSING = new Set(['ETIMEDOUT', 'ECONNRESET', 'EPIPE', 'EAI_AGAIN']);
/** Even a busy monitor, or one without quorum, sends its banner sooner than this. */
const MUTE_MILLISECONDS = 4000;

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
  const timeout = timeoutOf(options, milliseconds(config, 'ms_request_timeout'));
  let hunter: Hunter | undefined;
  let explain = (): Error => noSeeds(timeout);
  return withDeadline({ timeout, onExpiry: () => explain(), signals: [options.signal] }, async (signal) => {
    const seeds = await findSeeds(config, signal);
    explain = () => noMonitor(timeout, hunter?.lastError);
    const plan = planLogin(config);
    const transport = options.transport ?? (await openStackNetwork(configured, 'public', warn));
    checkTransport(transport);
    const release = async (): Promise<void> => (options.transport ? undefined : transport.close());
    const setup = { transport, settings: config.settings, plan };
    const dial = monitorDialer(setup);
    const limits = readLimits(config, transport.type);
    const targets = () => untilAborted(resolveTargets(byPriority(seeds)), signal);
    hunter = new Hunter(limits);
    try {
      const first = { targets, dial: upgradingDialer(dial, setup), onRoundFailed: giveUpUnlessPassing, signal };
      const bytesRead = transport.type.includes('iwarp') ? () => transport.stats().bytesRead : undefined;
      return new Client(await hunter.hunt(first), { dial, hunter, bytesRead, warn, release, ...limits });
    } catch (error) {
      await release();
      throw error;
    }
  });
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
