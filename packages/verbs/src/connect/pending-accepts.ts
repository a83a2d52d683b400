import type { AddressInfo } from 'node:net';
import { VerblineError } from '@verbline/core';
import { closedError, socketError, startDeadline, startSetupDeadline } from '@verbline/core/internal';

const MAX_PENDING = 4096;

/** The connections that one listener is setting up: bounded in number and time, and none the concern of another. */
export class PendingAccepts {
  readonly #timeout: number;
  readonly #startDeadline: typeof startDeadline;
  readonly #attempts = new Set<AbortController>();

  constructor(timeout: number, isDefault: boolean) {
    this.#startDeadline = isDefault ? startSetupDeadline : startDeadline;
    this.#timeout = timeout;
  }

  /** Runs `accept` with a signal that aborts at the deadline, or at once if too many are pending. */
  async run<Result>(
    { address: host, port }: AddressInfo,
    accept: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const attempt = new AbortController();
    if (this.#attempts.size >= MAX_PENDING) {
      const hint = 'Have the peers dial again a little later.';
      attempt.abort(
        new VerblineError('ERR_VERBLINE_CONNECTION_LIMIT', `${MAX_PENDING} connections are being set up`, { hint }),
      );
    }
    const cancelDeadline = this.#startDeadline(this.#timeout, () => {
      attempt.abort(
        socketError('ETIMEDOUT', 'accept', { host, port }, { detail: 'the peer did not finish setting up' }),
      );
    });
    this.#attempts.add(attempt);
    try {
      return await accept(attempt.signal);
    } finally {
      cancelDeadline();
      this.#attempts.delete(attempt);
    }
  }

  close(): void {
    for (const attempt of this.#attempts) attempt.abort(closedError('listener'));
  }
}
