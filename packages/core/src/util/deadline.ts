import os from 'node:os';
import { abortError } from './errors.js';

/** Runnable processes for each CPU, above which a process may wait seconds for a few milliseconds of work. */
const OVERLOADED = 8;
const MAX_RESTARTS = 5;
const MOST_STEP_MILLISECONDS = 1000;

/** Settles as `work` does, or rejects with the signal's reason as soon as it aborts. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    work.then(resolve, reject).finally(onAbort(signal, () => reject(signal.reason)));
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

const watchers = new WeakMap<AbortSignal, Set<() => void>>();

function notify(this: AbortSignal): void {
  for (const callback of watchers.get(this) ?? []) callback();
  watchers.delete(this);
}

/**
 * Calls back when the signal aborts, and returns the function that cancels this. All calls share one listener, since
 * Node warns of a leak from the eleventh.
 */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  const callbacks = watchers.get(signal) ?? new Set();
  watchers.set(signal, callbacks.add(callback));
  if (callbacks.size === 1) signal.addEventListener('abort', notify, { once: true });
  return () => {
    if (callbacks.delete(callback) && callbacks.size === 0) signal.removeEventListener('abort', notify);
  };
}

/** Runs `work` under one signal, which aborts with the deadline's error or when any of `signals` does. */
export async function withDeadline<Result>(
  { timeout, onExpiry, signals }: { timeout: number; onExpiry(): Error; signals: (AbortSignal | undefined)[] },
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const own = new AbortController();
  for (const signal of signals) if (signal?.aborted) throw abortError(signal);
  const cancels = signals.map((signal) => signal && onAbort(signal, () => own.abort(abortError(signal))));
  cancels.push(startDeadline(timeout, () => own.abort(onExpiry())));
  try {
    return await work(own.signal);
  } finally {
    for (const cancel of cancels) cancel?.();
  }
}

/** True once `work` has resolved, and false once `progress` has stood still for `patience` milliseconds. */
export function waitWhileMoving(work: Promise<unknown>, progress: () => unknown, patience: number): Promise<boolean> {
  let cancel: () => void;
  return new Promise<boolean>((resolve) => {
    const watch = (seen: unknown): void => {
      cancel = startDeadline(patience, () => (progress() === seen ? resolve(false) : watch(progress())));
    };
    watch(progress());
    void work.then(() => resolve(true));
  }).finally(() => cancel());
}
