import { onAbort } from '@verbline/core/util/deadline';

/**
 * Lets a few callers through at a time, in order, and none while it is paused. After a pause it starts again from one,
 * so that a burst of replies which broke a connection on iWARP does not break the next one too.
 */
export class Semaphore {
  running = 0;
  readonly #max: number;
  #allowed: number;
  #waiting = new Set<{ order: number; enter(): void; reject(error: unknown): void }>();

  constructor(max: number) {
    this.#max = this.#allowed = max;
  }

  /** A caller that comes again keeps its `order`, and so goes ahead of those that came later. */
  async run<Result>(order: number, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    await new Promise<void>((enter, reject) => {
      const waiter = { order, enter, reject };
      onAbort(signal, () => this.#waiting.delete(waiter) && reject(signal.reason));
      this.#waiting.add(waiter);
      this.#admit();
    });
    try {
      return await work();
    } finally {
      this.running--;
      if (this.#allowed > 0) this.#allowed = Math.min(this.#max, this.#allowed + 1);
      this.#admit();
    }
  }

  rejectWaiting(error: unknown): void {
    for (const { reject } of this.#waiting) reject(error);
    this.#waiting.clear();
  }

  pause(): void {
    this.#allowed = 0;
  }

  resume(): void {
    this.#waiting = new Set([...this.#waiting].sort((one, other) => one.order - other.order));
    this.#allowed ||= 1;
    this.#admit();
  }

  #admit(): void {
    for (const waiter of this.#waiting) {
      if (this.running >= this.#allowed) return;
      this.running++;
      this.#waiting.delete(waiter);
      waiter.enter();
    }
  }
}
