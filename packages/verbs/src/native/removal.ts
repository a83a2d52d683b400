// A driver that cannot take a device from its users, such as rxe or siw, raises no event when it is removed: it only
// waits for them to let go. What shows is that the device's verbs node has left sysfs.
import { existsSync } from 'node:fs';
import { VERBS_CLASS, verbsNodeOf } from './sysfs.js';

const CHECK_MILLISECONDS = 1000;

const watches = new Set<{ path: string; onRemoved: () => void }>();
let timer: NodeJS.Timeout | undefined;

function check(): void {
  for (const { path, onRemoved } of watches) if (!existsSync(path)) onRemoved();
}

/** Calls back each second from the device's removal until the returned function is called. */
export function watchRemoval(device: string, onRemoved: () => void): () => void {
  const node = verbsNodeOf(device);
  const watch = { path: `${VERBS_CLASS}/${node}`, onRemoved };
  if (node === undefined) return () => {};
  watches.add(watch);
  timer ??= setInterval(check, CHECK_MILLISECONDS).unref();
  return () => {
    watches.delete(watch);
    if (watches.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  };
}
