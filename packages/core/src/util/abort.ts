import { startDeadline } from './deadline.js';
import { abortError } from './errors.js';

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
