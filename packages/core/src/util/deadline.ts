import os from 'node:os';

/** Runnable processes for each CPU, above which a process may wait seconds for a few milliseconds of work. */
const OVERLOADED = 8;
const MAX_RESTARTS = 5;
const MOST_STEP_MILLISECONDS = 1000;

/** Settles as `work` does, or rejects with the signal's reason as soon as it aborts. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/**
 * A timer that lets pending I/O be seen before it fires, so that a stall of our own event loop is not blamed on a peer.
 * Returns the function that cancels it.
 */
export function startDeadline(milliseconds: number, onExpiry: () => void): () => void {
  let immediate: NodeJS.Immediate | undefined;
  const timer = setTimeout(() => {
    immediate = setImmediate(onExpiry);
  }, milliseconds);
  return () => {
    clearTimeout(timer);
    clearImmediate(immediate);
  };
}

/** As `startDeadline`, but a stall of our own event loop counts for no more than a step: a quarter of it, or a second. */
export function startDeadlineInSteps(milliseconds: number, onExpiry: () => void): () => void {
  const size = Math.min(MOST_STEP_MILLISECONDS, Math.ceil(milliseconds / 4));
  let left = milliseconds;
  let timer: NodeJS.Timeout | undefined;
  let cancelLast: (() => void) | undefined;
  const step = (): void => {
    if (left > size) timer = setTimeout(step, size);
    else cancelLast = startDeadline(left, onExpiry);
    left -= size;
  };
  step();
  return () => {
    clearTimeout(timer);
    cancelLast?.();
  };
}

/**
 * The default deadline of a connection's set-up, which starts again a few times while this host is overloaded. The kernel
 * sets up TCP by itself, but other backends need the CPU, and dials that gave up would only add to the load.
 */
export function startSetupDeadline(milliseconds: number, onExpiry: () => void): () => void {
  let restarts = 0;
  const expire = (): void => {
    const isOverloaded = (os.loadavg()[0] as number) > OVERLOADED * (os.cpus().length || 1);
    if (isOverloaded && restarts++ < MAX_RESTARTS) cancel = startDeadlineInSteps(milliseconds, expire);
    else onExpiry();
  };
  let cancel = startDeadlineInSteps(milliseconds, expire);
  return () => cancel();
}
