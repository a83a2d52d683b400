import { rethrowLater } from './errors.js';
import { Fifo } from './fifo.js';

/**
 * Emits a messenger's events in their order, once the change that caused them is complete. It is flushed before each
 * message, so that a session's `reset` comes before anything from the new peer.
 */
export class EventQueue {
  readonly #events = new Fifo<() => void>();

  add(emit: () => void): void {
    if (this.#events.length === 0) queueMicrotask(() => this.flush());
    this.#events.push(emit);
  }

  flush(): void {
    for (let emit = this.#events.shift(); emit; emit = this.#events.shift()) {
      try {
        emit();
      } catch (error) {
        rethrowLater(error);
      }
    }
  }
}
