import { errorCode } from '@verbline/core/util/errors';
import { Semaphore } from '../semaphore.js';

/** Well within a listener's backlog, and few enough that a busy peer answers each in time. */
const MAX_DIALS = 256;

const destinations = new Map<string, { turns: Semaphore; succeeded: number }>();

/**
 * Limits this thread's dials to one destination. Thousands at once would share the peer's time so thinly that all timed
 * out together, and were retried together.
 */
export function takeTurn<Result>(key: string, signal: AbortSignal, dial: () => Promise<Result>): Promise<Result> {
  const destination = destinations.get(key) ?? { turns: new Semaphore(MAX_DIALS), succeeded: 0 };
  const { turns } = destination;
  destinations.set(key, destination);
  const attempt = async (): Promise<Result> => {
    const { succeeded } = destination;
    try {
      const result = await dial();
      destination.succeeded++;
      return result;
    } catch (error) {
      // A destination that answers nobody would cost each of the others a timeout in turn.
      if (errorCode(error) === 'ETIMEDOUT' && destination.succeeded === succeeded) turns.rejectWaiting(error);
      throw error;
    }
  };
  return turns.run(0, signal, attempt).finally(() => turns.running === 0 && destinations.delete(key));
}
