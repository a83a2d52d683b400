import { onAbort } from '@verbline/core/util/deadline';
import { abortError, ignore } from '@verbline/core/util/errors';
import type { Deferred } from './session/outgoing.js';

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
