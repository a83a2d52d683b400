import { spawnSync } from 'node:child_process';
import { VerblineError } from '@verbline/core/util/errors';

const TIMEOUT_MS = 10_000;

/** Sends `READY=1` and our pid, if systemd listens. Node has no Unix datagram sockets, so systemd's own tool sends. */
export function notifySystemd(): void {
  if (!process.env.NOTIFY_SOCKET) return;
  const { status, error, stderr } = spawnSync('systemd-notify', ['--ready', `--pid=${process.pid}`], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
  });
  if (status === 0) return;
  const message = `Cannot tell systemd that the service is ready: ${error?.message ?? stderr.trim()}`;
  throw new VerblineError('ERR_VERBLINE_NOTIFY', message, {
    hint: 'Put systemd-notify on the PATH and NotifyAccess=all in the unit, or use Type=exec and unset NOTIFY_SOCKET.',
    cause: error,
  });
}
