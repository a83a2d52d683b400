/**
 * Lets a few callers through at a time, in order, and none while it is shut. After a shutting it starts again from one,
 * so that a burst of replies which broke a connection on iWARP does not break the next one too.
 */
export class Turns {
  readonly #most: number;
  #allowed: number;
  #running = 0;
  readonly #waiting = new Map<() => void, number>();

  constructor(most: number) {
    this.#most = most;
    this.#allowed = most;
  }

  /** A caller that comes again keeps its `place`, and so goes ahead of those that came later. */
  async run<Result>(place: number, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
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
      this.#waiting.set(enter, place);
      this.#admit();
    });
    try {
      return await work();
    } finally {
      this.#running--;
      if (this.#allowed > 0) this.#allowed = Math.min(this.#most, this.#allowed + 1);
      this.#admit();
    }
  }

  shut(): void {
    this.#allowed = 0;
  }

  open(): void {
    const inOrder = [...this.#waiting].sort(([, one], [, other]) => one - other);
    this.#waiting.clear();
    for (const [enter, place] of inOrder) this.#waiting.set(enter, place);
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
