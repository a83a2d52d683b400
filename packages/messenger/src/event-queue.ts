import { Queue } from '@verbline/core/internal';
import { rethrowLater } from './errors.js';

/**
 * Emits a messenger's events in their order, once the change that caused them is complete. It is flushed before each
 * message, so that a session's `reset` comes before anything from the new peer.
 */
export class EventQueue {
  readonly #events = new Queue<() => void>();

  add(emit: () => void): void {
    if (this.#events.length === 0) queueMicrotask(() => this.flush());
    this.#events.push(emit);
  }

  flush(): void {
    while (this.#events.length > 0) {
      try {
        this.#events.shift()();
      } catch (error) {
        rethrowLater(error);
      }
    }
  }
}
