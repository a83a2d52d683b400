// Taken at load, so that bytes still move in a unit test that mocks the timers. Deadlines use the global ones, which
// such a test expects to control.
import timers from 'node:timers';

export const { setImmediate, clearImmediate, setInterval, clearInterval, setTimeout, clearTimeout } = timers;

/** Does not keep the process alive. Returns the function that stops it. */
export function every(milliseconds: number, tick: () => void): () => void {
  const timer = setInterval(tick, milliseconds).unref();
  return () => clearInterval(timer);
}
