import { setImmediate, setTimeout as setRealTimeout } from '@verbline/core/internal';

/** Milliseconds by which a timer may be early for the last request that shares it. */
const SLACK = 3;

/** The requests of one millisecond that have the same timeout, and so share a timer. */
export interface Deadline {
  readonly timeout: number;
  readonly startedAt: number;
  readonly firstTid: number;
  lastTid: number;
  waiting: number;
  cancel(): void;
}

/**
 * Times requests with the global `setTimeout`, so that a unit test which mocks it controls them. A timer for each
 * request would cost as much as the rest of a small one.
 */
export class Deadlines {
  readonly #onExpiry: (deadline: Deadline) => void;
  /** The one that new requests may join. Its timer runs on while it is empty, until `trim`. */
  #latest: Deadline | undefined;

  constructor(onExpiry: (deadline: Deadline) => void) {
    this.#onExpiry = onExpiry;
  }

  add(tid: number, timeout: number): Deadline {
    const now = Date.now();
    let deadline = this.#latest;
    if (deadline?.startedAt !== now || deadline.timeout !== timeout) {
      const previous = deadline;
      deadline = this.#latest = this.#start(tid, timeout, now);
      if (previous?.waiting === 0) previous.cancel();
    }
    deadline.lastTid = tid;
    deadline.waiting++;
    return deadline;
  }

  remove(deadline: Deadline): void {
    if (--deadline.waiting === 0 && deadline !== this.#latest) deadline.cancel();
  }

  /** Stops a timer that no request needs, which would keep the process alive. */
  trim(): void {
    if (this.#latest?.waiting === 0) this.#latest.cancel();
    this.#latest = undefined;
  }

  #start(tid: number, timeout: number, startedAt: number): Deadline {
    const due = performance.now() + timeout + 1;
    // Mocks may be switched on or off before the timer is cleared.
    const clear = clearTimeout;
    // By way of an immediate, so that replies which are already here are read first.
    const expire = (): unknown => setImmediate(this.#onExpiry, deadline);
    const timer = setTimeout(() => {
      if (this.#latest === deadline) this.#latest = undefined;
      const early = due - performance.now();
      if (early > 0 && early < SLACK) setRealTimeout(expire, SLACK);
      else expire();
    }, timeout);
    const cancel = (): void => clear(timer);
    const deadline: Deadline = { timeout, startedAt, firstTid: tid, lastTid: tid, waiting: 0, cancel };
    return deadline;
  }
}
