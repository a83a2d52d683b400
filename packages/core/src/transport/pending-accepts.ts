import type { AddressInfo } from 'node:net';
import type { BackendContext } from '../backend/backend.js';
import { startDeadline, startDeadlineInSteps, startSetupDeadline } from '../util/deadline.js';
import { closedError, socketError, VerblineError } from '../util/errors.js';

const MAX_PENDING = 4096;
/** A set-up that is under way when its listener closes gets this long to finish. */
const CLOSING_MILLISECONDS = 2000;

/** The connections that one listener is setting up: bounded in number and time, and none the concern of another. */
export class PendingAccepts {
  readonly #attempts = new Map<AbortController, Promise<unknown>>();

  constructor(private readonly context: BackendContext) {}

  /** Runs `accept` with a signal that aborts at the deadline, or at once if too many are pending. It must not reject. */
  run({ address: host, port }: AddressInfo, accept: (signal: AbortSignal) => Promise<void>): void {
    const attempt = new AbortController();
    if (this.#attempts.size >= MAX_PENDING) {
      const hint = 'Have the peers dial again a little later.';
      attempt.abort(
        new VerblineError('ERR_VERBLINE_CONNECTION_LIMIT', `${MAX_PENDING} connections are being set up`, { hint }),
      );
    }
    const start = this.context.isSet?.('ms_connection_ready_timeout') ? startDeadlineInSteps : startSetupDeadline;
    const detail = 'the peer did not finish setting up';
    const expire = (): void => attempt.abort(socketError('ETIMEDOUT', 'accept', { host, port }, { detail }));
    const cancelDeadline = start(this.context.readyTimeout, expire);
    const done = accept(attempt.signal).finally(() => {
      cancelDeadline();
      this.#attempts.delete(attempt);
    });
    this.#attempts.set(attempt, done);
  }

  /** TCP has accepted these, so they are served, as they would be there. Otherwise a rolling reload would lose dials. */
  async close(): Promise<void> {
    const cancelDeadline = startDeadline(CLOSING_MILLISECONDS, () => {
      for (const attempt of this.#attempts.keys()) attempt.abort(closedError('listener'));
    });
    await Promise.all(this.#attempts.values());
    cancelDeadline();
  }
}
