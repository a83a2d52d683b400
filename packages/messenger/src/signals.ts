const watchers = new WeakMap<AbortSignal, Set<() => void>>();

function notify(this: AbortSignal): void {
  const callbacks = watchers.get(this) ?? [];
  watchers.delete(this);
  for (const callback of callbacks) callback();
}

/**
 * Calls back when the signal aborts, and gives the function that cancels this. Any number of calls share one listener,
 * since Node warns of a leak from the eleventh.
 */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  const callbacks = watchers.get(signal) ?? new Set();
  if (callbacks.size === 0) {
    watchers.set(signal, callbacks);
    signal.addEventListener('abort', notify, { once: true });
  }
  callbacks.add(callback);
  return () => {
    if (callbacks.delete(callback) && callbacks.size === 0) signal.removeEventListener('abort', notify);
  };
}
