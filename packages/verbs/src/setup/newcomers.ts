import type { AddressInfo } from 'node:net';
import { type Connection, VerblineError } from '@verbline/core';
import { closedError, socketError, startDeadline } from '@verbline/core/internal';
import type { Site } from './site.js';

const MAX_NEWCOMERS = 4096;

/** The connections that one listener is setting up: bounded in number and time, and none the concern of another. */
export class Newcomers {
  readonly #site: Site;
  readonly #onConnection: (connection: Connection) => void;
  readonly #attempts = new Set<AbortController>();

  constructor(site: Site, onConnection: (connection: Connection) => void) {
    this.#site = site;
    this.#onConnection = onConnection;
  }

  /** `setUp` must turn the peer away and reject once the signal aborts, which it may have done already. */
  admit({ address: host, port }: AddressInfo, setUp: (signal: AbortSignal) => Promise<Connection>): void {
    const attempt = new AbortController();
    if (this.#attempts.size >= MAX_NEWCOMERS) {
      const hint = 'Have the peers dial again a little later.';
      attempt.abort(
        new VerblineError('ERR_VERBLINE_CONNECTION_LIMIT', `${MAX_NEWCOMERS} connections are being set up`, { hint }),
      );
    }
    const cancelDeadline = startDeadline(this.#site.context.readyTimeout, () => {
      attempt.abort(
        socketError('ETIMEDOUT', 'accept', { host, port }, { detail: 'the peer did not finish setting up' }),
      );
    });
    this.#attempts.add(attempt);
    const finish = (): void => {
      cancelDeadline();
      this.#attempts.delete(attempt);
    };
    setUp(attempt.signal).then(
      (connection) => {
        finish();
        // Outside the promise, so that a handler that throws is an uncaught exception, as with a socket.
        queueMicrotask(() => this.#onConnection(connection));
      },
      (error) => {
        finish();
        this.#site.refused({ host, port }, error);
      },
    );
  }

  close(): void {
    for (const attempt of this.#attempts) attempt.abort(closedError('listener'));
  }
}
