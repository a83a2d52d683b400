// A driver that cannot take a device from its users, such as rxe or siw, raises no event when it is removed: it only
// waits for them to let go. What shows is that the device's verbs node has left sysfs.
import { statSync } from 'node:fs';
import { every } from '@verbline/core/util/timers';
import { VERBS_CLASS } from './sysfs.js';

export const CHECK_MILLISECONDS = 1000;

/** Calls back each second from the device's removal until the returned function is called. */
export function watchNode(node: string | undefined, onRemoved: () => void): () => void {
  if (node === undefined) return () => {};
  // A device that is added meanwhile may take the node's name, but not its inode.
  const inode = (): number | undefined => statSync(`${VERBS_CLASS}/${node}`, { throwIfNoEntry: false })?.ino;
  const first = inode();
  return every(CHECK_MILLISECONDS, () => (first === undefined || inode() !== first) && onRemoved());
}
