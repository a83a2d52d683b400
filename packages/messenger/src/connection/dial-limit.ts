import { onAbort } from '@verbline/core/util/deadline';
import { errorCode } from '@verbline/core/util/errors';
import type { Deferred } from '../session/outgoing.js';

/** Well within a listener's backlog, and few enough that a busy peer answers each in time. */
const MAX_DIALS = 256;

interface Destination {
  dialling: number;
  succeeded: number;
  readonly waiting: Set<Deferred>;
}

const destinations = new Map<string, Destination>();

/**
 * Limits this thread's dials to one destination. Thousands at once would share the peer's time so thinly that all timed
 * out together, and were retried together.
 */
export async function takeTurn<Result>(key: string, signal: AbortSignal, dial: () => Promise<Result>): Promise<Result> {
  const destination = destinations.get(key) ?? { dialling: 0, succeeded: 0, waiting: new Set<Deferred>() };
  const { waiting } = destination;
  destinations.set(key, destination);
  if (destination.dialling < MAX_DIALS) {
    destination.dialling++;
  } else {
    await new Promise<void>((resolve, reject) => {
      const waiter = { resolve, reject };
      waiting.add(waiter);
      onAbort(signal, () => waiting.delete(waiter) && reject(signal.reason));
    });
  }
  const { succeeded } = destination;
  try {
    const result = await dial();
    destination.succeeded++;
    return result;
  } catch (error) {
    // A destination that answers nobody would cost each of the others a timeout in turn.
    const isSilent = errorCode(error) === 'ETIMEDOUT' && destination.succeeded === succeeded;
    if (isSilent) for (const waiter of waiting) if (waiting.delete(waiter)) waiter.reject(error as Error);
    throw error;
  } finally {
    const [next] = waiting;
    if (next && waiting.delete(next)) next.resolve();
    else if (--destination.dialling === 0) destinations.delete(key);
  }
}
