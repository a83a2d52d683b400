import { startDeadline } from '@verbline/core/internal';

/** Resolves once `start` calls back, or after that many milliseconds. */
export function waitAtMost(milliseconds: number, start: (done: () => void) => void): Promise<void> {
  return new Promise((resolve) => {
    const cancelDeadline = startDeadline(milliseconds, resolve);
    start(() => {
      cancelDeadline();
      resolve();
    });
  });
}
