/**
 * Lets a few callers through at a time, in order, and none while it is paused. After a pause it starts again from one,
 * so that a burst of replies which broke a connection on iWARP does not break the next one too.
 */
export class Semaphore {
  readonly #max: number;
  #allowed: number;
  #running = 0;
  readonly #waiting = new Map<() => void, number>();

  constructor(max: number) {
    this.#max = max;
    this.#allowed = max;
  }

  /** A caller that comes again keeps its `order`, and so goes ahead of those that came later. */
  async run<Result>(order: number, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(enter);
        reject(signal.reason);
      };
      const enter = (): void => {
        signal.removeEventListener('abort', leave);
        resolve();
      };
      signal.addEventListener('abort', leave);
      this.#waiting.set(enter, order);
      this.#admit();
    });
    try {
      return await work();
    } finally {
      this.#running--;
      if (this.#allowed > 0) this.#allowed = Math.min(this.#max, this.#allowed + 1);
      this.#admit();
    }
  }

  pause(): void {
    this.#allowed = 0;
  }

  resume(): void {
    const inOrder = [...this.#waiting].sort(([, one], [, other]) => one - other);
    this.#waiting.clear();
    for (const [enter, order] of inOrder) this.#waiting.set(enter, order);
    this.#allowed ||= 1;
    this.#admit();
  }

  #admit(): void {
    if (this.#running >= this.#allowed) return;
    for (const enter of this.#waiting.keys()) {
      this.#waiting.delete(enter);
      enter();
      if (++this.#running === this.#allowed) return;
    }
  }
}
