import { startDeadline } from '@verbline/core/internal';

/** True once `start` calls back, and false once `progress` has stood still for `patience` milliseconds. */
export function waitWhileMoving(
  patience: number,
  progress: () => number,
  start: (done: () => void) => void,
): Promise<boolean> {
  let cancel: () => void;
  return new Promise<boolean>((resolve) => {
    const watch = (seen: number): void => {
      cancel = startDeadline(patience, () => (progress() === seen ? resolve(false) : watch(progress())));
    };
    watch(progress());
    start(() => resolve(true));
  }).finally(() => cancel());
}
