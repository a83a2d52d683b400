/** Lets a few callers through at a time, in order, and none while it is shut. */
export class Turns {
  #free: number;
  #isOpen = true;
  readonly #waiting = new Map<() => void, number>();

  constructor(count: number) {
    this.#free = count;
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
      this.#free++;
      this.#admit();
    }
  }

  shut(): void {
    this.#isOpen = false;
  }

  open(): void {
    const inOrder = [...this.#waiting].sort(([, one], [, other]) => one - other);
    this.#waiting.clear();
    for (const [enter, place] of inOrder) this.#waiting.set(enter, place);
    this.#isOpen = true;
    this.#admit();
  }

  #admit(): void {
    for (const enter of this.#waiting.keys()) {
      if (!this.#isOpen || this.#free === 0) return;
      this.#free--;
      this.#waiting.delete(enter);
      enter();
    }
  }
}
