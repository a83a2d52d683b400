import { AsyncResource } from 'node:async_hooks';
import { Queue } from '../util/queue.js';
import type { Confirmations } from './pipe.js';

export type WriteCallback = (error?: Error | null) => void;

interface Held {
  callback: WriteCallback;
  error: Error | null | undefined;
  sent: number;
  context: AsyncResource;
}

/**
 * A write's callback says that the bytes will arrive even if the process is killed. Only the callback waits for that:
 * the stream goes on at once, so a round trip does not limit its rate.
 */
export class HeldCallbacks {
  readonly queue = new Queue<Held>();
  readonly #confirmations: Confirmations;
  readonly #onHold: () => void;
  #sentBeforeInput: number | undefined;

  constructor(confirmations: Confirmations, onHold: () => void) {
    this.#confirmations = confirmations;
    this.#onHold = onHold;
  }

  /** Gives the callback to pass to the stream in place of the program's. */
  wrap(callback: WriteCallback): WriteCallback {
    const confirmations = this.#confirmations;
    confirmations.awaited++;
    return (error) => {
      const { sent, confirmed } = confirmations;
      if (this.queue.length === 0 && (error || confirmed >= sent)) {
        confirmations.awaited--;
        callback(error);
      } else {
        this.queue.push({ callback, error, sent, context: new AsyncResource('verbline.Write') });
        this.#onHold();
      }
    };
  }

  /** Call it while input waits and a callback is held. Says whether callbacks that were held when it came are still held. */
  precedeInput(): boolean {
    const { queue } = this;
    this.#sentBeforeInput ??= queue.at(queue.length - 1).sent;
    if (queue.at(0).sent <= this.#sentBeforeInput) return true;
    this.#sentBeforeInput = undefined;
    return false;
  }

  /** Calls those that are confirmed, and with `failure` the rest too. */
  release(failure: Error | undefined): void {
    const { queue } = this;
    while (queue.length > 0) {
      const isConfirmed = queue.at(0).sent <= this.#confirmations.confirmed;
      if (!isConfirmed && !failure) return;
      const { callback, error, context } = queue.shift();
      this.#confirmations.awaited--;
      if (queue.length === 0) this.#sentBeforeInput = undefined;
      context.runInAsyncScope(callback, undefined, error ?? (isConfirmed ? null : failure));
    }
  }
}
