import { type Connection, formatAddress } from '@verbline/core';
import { remoteOf } from '@verbline/core/util/address';

export function peerOf(connection: Connection): string {
  return formatAddress(remoteOf(connection));
}

/** Ends a connection so that its peer cannot take a cut stream for a whole one. */
export function cut(connection: Connection): void {
  if (connection.destroyed) return;
  // Everything was sent, and TCP refuses a reset while its shutdown is under way.
  if (connection.writableEnded && !connection.writableFinished && connection.writableLength === 0) connection.destroy();
  else connection.resetAndDestroy();
}

const unfinished = new Set<Connection>();
process.on('exit', () => unfinished.forEach(cut));

/** However the process exits, the kernel would otherwise end the stream as if it were whole. */
export function cutAtExit(connection: Connection): void {
  unfinished.add(connection.once('close', () => unfinished.delete(connection)));
}
