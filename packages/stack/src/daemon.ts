import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { transportsInUse } from '@verbline/core/transport/driver-transport';
import { checkObject, checkTimeout, invalidArgument } from '@verbline/core/util/arguments';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { packageFolder } from '@verbline/core/util/package';
import { type Launch, readyMark, TOKEN_VARIABLE } from './daemon-handshake.js';

export interface DaemonizeOptions {
  /** Where the daemon's stdout and stderr are appended. Without it, they are dropped once it is ready. */
  logFile?: string;
  /** Milliseconds that the copy may take to call `ready()`, after which it is killed. 90 s by default. */
  timeout?: number;
}

let token: string | undefined;
let announced: Promise<void> | undefined;

/**
 * Starts this program again in a session of its own, and resolves in that copy alone. The first process relays the
 * copy's output, and exits: with 0 when the copy calls `ready()`, or with the copy's status if it ends before.
 */
export async function daemonize(options: DaemonizeOptions = {}): Promise<void> {
  checkObject("daemonize's options", options);
  const { logFile = devNull, timeout = 90_000 } = options;
  if (typeof logFile !== 'string' || logFile === '') throw invalidArgument('logFile', 'a path', logFile);
  checkTimeout('timeout', timeout);
  checkOrder();
  if (claimToken()) return;
  checkRepeatable();

  const log = openLogFile(logFile);
  const launch: Launch = { args: [...process.execArgv, ...process.argv.slice(1)], timeout };
  const launcher = join(packageFolder(), 'packages/stack/dist/daemon-launcher.js');
  // Blocking, so that no timer or handler of the program runs twice while the copy starts.
  const { status, error } = spawnSync(process.execPath, [launcher, JSON.stringify(launch)], {
    stdio: ['ignore', 'inherit', 'inherit', log],
  });
  closeSync(log);
  if (!error) process.exit(status ?? 1);
  const hint = 'Check the limits on processes and open files.';
  throw new VerblineError('ERR_VERBLINE_DAEMON', `Cannot start the daemon: ${error.message}`, { hint, cause: error });
}

/**
 * Says that start-up is over: to systemd under `Type=notify`, and to the process that waits in `daemonize()`. It does
 * nothing in a program that neither started, and may be called twice.
 */
export function ready(): Promise<void> {
  announced ??= announce();
  return announced;
}

async function announce(): Promise<void> {
  // systemd must know the new main process before the first one exits.
  notifySystemd();
  if (token === undefined) return;
  const mark = readyMark(token);
  await Promise.all([process.stdout, process.stderr].map((to) => new Promise((resolve) => to.write(mark, resolve))));
}

/** Whether this process is the copy. The copy's own children inherit nothing that makes them pass for it. */
function claimToken(): boolean {
  const [launcher, given] = process.env[TOKEN_VARIABLE]?.split(':') ?? [];
  delete process.env[TOKEN_VARIABLE];
  if (Number(launcher) === process.ppid) token = given;
  return token !== undefined;
}

function checkOrder(): void {
  const onRdma = transportsInUse()
    .map((transport) => transport.stats())
    .filter(({ rdma }) => rdma);
  if (onRdma.length === 0) return;
  // A listener on the wildcard address has no port of its own.
  const devices = new Set(onRdma.flatMap(({ ports }) => ports.map(({ device }) => device)));
  const message =
    `daemonize() was called while ${[...devices].join(' and ') || 'an RDMA listener'} is open. It must come before RDMA is first used, ` +
    'because the daemon is a new process, and no device, listener or connection can follow it there';
  throw new VerblineError('ERR_VERBLINE_DAEMON_ORDER', message, {
    hint: 'Call daemonize() first, then listen or connect, then call ready().',
  });
}

function checkRepeatable(): void {
  const [, script = '-'] = process.argv;
  const hasSource = script !== '-' || process.execArgv.some((flag) => /^(-e|-p|-pe|--eval|--print)(=|$)/.test(flag));
  if (hasSource && isMainThread) return;
  const what = isMainThread ? 'a program read from stdin' : 'a worker thread';
  throw new VerblineError('ERR_VERBLINE_DAEMON', `daemonize() cannot start a copy of ${what}`, {
    hint: 'Call it on the main thread of a program that was started as `node FILE`.',
  });
}

export function openLogFile(path: string): number {
  try {
    return openSync(path, 'a', 0o640);
  } catch (cause) {
    const message = `Cannot open the log file: ${(cause as Error).message}`;
    const hint = 'Name a file in a folder that exists, and that this user may write to.';
    throw new VerblineError(errorCode(cause) ?? 'ERR_VERBLINE_DAEMON', message, { hint, cause });
  }
}

/** Sends `READY=1` and our pid, if systemd listens. Node has no Unix datagram sockets, so systemd's own tool sends. */
function notifySystemd(): void {
  if (!process.env.NOTIFY_SOCKET) return;
  const { status, error, stderr } = spawnSync('systemd-notify', ['--ready', `--pid=${process.pid}`], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    timeout: 10_000,
  });
  if (status === 0) return;
  const message = `Cannot tell systemd that the service is ready: ${error?.message ?? stderr.trim()}`;
  throw new VerblineError('ERR_VERBLINE_NOTIFY', message, {
    hint: 'Put systemd-notify on the PATH and NotifyAccess=all in the unit, or use Type=exec and unset NOTIFY_SOCKET.',
    cause: error,
  });
}
