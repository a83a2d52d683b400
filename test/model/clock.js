/** Timers on the event loop. None keeps the process alive. */
export class RealClock {
  /** @param {number} milliseconds @param {() => void} action @returns {() => void} cancels it */
  after(milliseconds, action) {
    const timer = setTimeout(action, milliseconds).unref();
    return () => clearTimeout(timer);
  }
}

/** Time that moves only when it is told to. */
export class VirtualClock {
  now = 0;
  /** @type {Set<{ due: number, action: () => void }>} */
  #timers = new Set();

  /** @param {number} milliseconds @param {() => void} action @returns {() => void} cancels it */
  after(milliseconds, action) {
    const timer = { due: this.now + milliseconds, action };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  /** Fires the first timer that is due by `limit`. With none, moves to `limit` and gives false. @param {number} limit */
  fireNext(limit) {
    let first;
    for (const timer of this.#timers) if (timer.due <= limit && !(first?.due <= timer.due)) first = timer;
    this.now = first?.due ?? limit;
    this.#timers.delete(first);
    first?.action();
    return first !== undefined;
  }
}
