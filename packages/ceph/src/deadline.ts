import { abortError, startDeadline } from '@verbline/core/internal';

export interface Limit {
  timeout: number;
  onExpiry(): Error;
  signals: (AbortSignal | undefined)[];
}

/** Runs `work` under one signal for the deadline and all the others, whose reason is the error to report. */
export async function withDeadline<Result>(
  { timeout, onExpiry, signals }: Limit,
  work: (signal: AbortSignal, abort: (reason: Error) => void) => Promise<Result>,
): Promise<Result> {
  const own = new AbortController();
  const aborted = (): void => own.abort(abortError(signals.find((signal) => signal?.aborted) as AbortSignal));
  if (signals.some((signal) => signal?.aborted)) aborted();
  own.signal.throwIfAborted();
  const cancel = startDeadline(timeout, () => own.abort(onExpiry()));
  for (const signal of signals) signal?.addEventListener('abort', aborted);
  try {
    return await work(own.signal, (reason) => own.abort(reason));
  } finally {
    cancel();
    for (const signal of signals) signal?.removeEventListener('abort', aborted);
  }
}
