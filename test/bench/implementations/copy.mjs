// `Buffer.copy` within one process, which yields to the event loop as seldom as the probe allows.
import { setImmediate as nextTurn } from 'node:timers/promises';

export const serve = async () => 'nothing';

export async function start({ size }, _address, progress) {
  const [source, target] = [Buffer.alloc(size, 1), Buffer.alloc(size, 2)];
  const repeat = async () => {
    for (; ; await nextTurn()) for (let left = 64; left > 0; left--, progress.messages++) source.copy(target);
  };
  void repeat();
}
