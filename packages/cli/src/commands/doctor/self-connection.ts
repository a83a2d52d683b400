import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { type ConnectionStats, type Transport, VerblineError } from '@verbline/core';
import { untilAborted } from '@verbline/core/internal';

/** Enough for a backend to take its path for large writes too. */
export const TEST_BYTES = 2 * 1024 * 1024;
const TIMEOUT_MS = 30_000;

/** Dials a listener of the transport's own on `host`, and has bytes sent back. Any free port, so a daemon may run. */
export async function connectToSelf(transport: Transport, host: string): Promise<ConnectionStats> {
  const listener = await transport.listen({ host });
  const failed = new AbortController();
  const fail = (error: unknown): void => failed.abort(error);
  listener.on('error', fail).once('connection', (accepted) => accepted.on('error', fail).pipe(accepted));
  const connection = await transport.connect(listener.addresses());
  const timer = setTimeout(() => fail(badEcho(`did not come back within ${TIMEOUT_MS / 1000} s`)), TIMEOUT_MS);
  try {
    const [sent, stats] = [randomBytes(TEST_BYTES), connection.stats()];
    const received = await untilAborted(buffer(connection.end(sent)), failed.signal);
    if (!received.equals(sent)) throw badEcho('came back changed');
    return stats;
  } finally {
    clearTimeout(timer);
  }
}

function badEcho(fault: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_SELF_TEST', `the connection was made, but its data ${fault}`, {
    hint: "Look for the driver's complaints with `dmesg`, and check the MTU and any firewall.",
  });
}
