import { checkObject, checkSignal } from '@verbline/core/util/arguments';
import { onAbort } from '@verbline/core/util/deadline';
import { abortError, ignore } from '@verbline/core/util/errors';
import type { SendOptions } from './api.js';
import type { Deferred } from './session/outgoing.js';

export function signalOf(options: SendOptions | undefined): AbortSignal | undefined {
  if (options === undefined) return undefined;
  checkObject('options', options);
  const { signal } = options;
  checkSignal(signal);
  if (signal?.aborted) throw abortError(signal);
  return signal;
}

/** A promise that `start` settles, unless the signal aborts first. */
export function abortable(start: (settler: Deferred) => void, signal?: AbortSignal, undo = ignore): Promise<void> {
  let forget = ignore;
  return new Promise<void>((resolve, reject) => {
    const abort = (): void => {
      undo();
      reject(abortError(signal as AbortSignal));
    };
    if (signal) forget = onAbort(signal, abort);
    start({ resolve, reject });
  }).finally(() => forget());
}
