/** Bytes of large messages on their way in. They get room in order, and one that is larger than the limit goes alone. */
export class Pool {
  readonly #limit: number;
  #used = 0;
  /** What has arrived of messages that have given up their room. */
  parked = 0;
  readonly #waiting = new Set<() => void>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  get hasWaiters(): boolean {
    return this.#waiting.size > 0;
  }

  /** Whether a slow message of which so much has arrived may give up its room. If all did, nothing would be bounded. */
  canPark(bytes: number): boolean {
    return this.parked + bytes <= this.#limit;
  }

  /** If there is no room, `retry` is called when there may be. Without `retry` the room is given regardless. */
  reserve(size: number, retry: (() => void) | undefined): boolean {
    if (retry) {
      const [first] = this.#waiting.add(retry);
      if (first !== retry || (this.#used > 0 && this.#used + size > this.#limit)) return false;
      this.forget(retry);
    }
    this.#used += size;
    return true;
  }

  release(size: number): void {
    this.#used -= size;
    this.#wake();
  }

  forget(retry: () => void): void {
    if (this.#waiting.delete(retry)) this.#wake();
  }

  #wake(): void {
    if (this.hasWaiters) queueMicrotask(() => this.#waiting.values().next().value?.());
  }
}

/** Bounds what a messenger holds of unfinished messages. Smaller ones have their own pool, and so never wait for the largest. */
export class ReceiveBudget {
  readonly #boundary: number;
  readonly #small: Pool;
  readonly #large: Pool;

  /** `throttle` is `ms_dispatch_throttle_bytes`. */
  constructor(throttle: number) {
    const limit = throttle || Number.POSITIVE_INFINITY;
    this.#boundary = limit / 8;
    this.#small = new Pool(limit / 2);
    this.#large = new Pool(limit * 2);
  }

  poolFor(size: number): Pool {
    return size <= this.#boundary ? this.#small : this.#large;
  }

  forget(retry: () => void): void {
    this.#small.forget(retry);
    this.#large.forget(retry);
  }
}
