import type { Connection } from '../api/contract.js';
import { remoteOf } from '../util/address.js';
import { waitWhileMoving } from '../util/deadline.js';
import { socketError } from '../util/errors.js';

interface Sending {
  /** A `BaseConnection`'s. */
  progress?: number;
  /** A `net.Socket`'s. */
  _handle?: { writeQueueSize?: number } | null;
}

/** Changes whenever written bytes move on, even within one long write. */
function progressOf(connection: Connection & Sending): string {
  return `${connection.writableLength} ${connection.progress ?? connection._handle?.writeQueueSize}`;
}

/** `resetAndDestroy`, with an error for the connection's own listeners. */
export function resetWithError(connection: Connection, error: Error): void {
  const destroy = connection.destroy.bind(connection);
  connection.destroy = () => destroy(error);
  connection.resetAndDestroy();
}

/**
 * Closes a connection once all that was written has gone. It waits while the peer takes bytes, and resets it after
 * `patience` milliseconds in which it takes none. Rejects if bytes were lost and the connection had no `error` listener.
 */
export async function flushAndClose(connection: Connection, patience: number): Promise<void> {
  const hasUnsent = !connection.destroyed && connection.writableLength > 0;
  let unheard: Error | undefined;
  // With nothing unsent, a peer that closes at the same moment and resets it concerns nobody.
  connection.prependListener('error', (error) => {
    if (hasUnsent && connection.listenerCount('error') === 1) unheard = error;
  });
  const closed = new Promise((resolve) => connection.once('close', resolve));
  if (!connection.destroyed) connection.destroySoon();
  if (!(await waitWhileMoving(closed, () => progressOf(connection), patience)) && !connection.destroyed) {
    const detail = `the transport was closed, and the peer took none of the last bytes for ${patience} ms`;
    const hint = 'Raise ms_close_timeout, or destroy the connection first if its last bytes do not matter.';
    resetWithError(connection, socketError('ETIMEDOUT', 'write', remoteOf(connection), { detail, hint }));
  }
  await closed;
  if (unheard) throw unheard;
}
