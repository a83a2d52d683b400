import { Queue } from './queue.js';

export interface Notified {
  /** The queue's mark that the target is in it. */
  awaitsNotify: boolean;
  notify(): void;
}

/** The targets that a poller owes a notification, each at most once. */
export class NotifyQueue<Target extends Notified> {
  readonly #targets = new Queue<Target>();

  get length(): number {
    return this.#targets.length;
  }

  /** Says whether the target was not yet waiting. */
  add(target: Target): boolean {
    if (target.awaitsNotify) return false;
    target.awaitsNotify = true;
    this.#targets.push(target);
    return true;
  }

  /**
   * Notifies those that are waiting now. If a handler throws and the program survives, the poller's next step must go
   * on from there, which `onThrow` arranges.
   */
  run(onThrow: (target: Target) => void): void {
    for (let left = this.#targets.length; left > 0; left--) {
      const target = this.#targets.shift();
      target.awaitsNotify = false;
      try {
        target.notify();
      } catch (error) {
        onThrow(target);
        throw error;
      }
    }
  }
}
