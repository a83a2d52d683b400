import t from 'tap';
import { SendQueue } from '../dist/protocol/v1/send-queue.js';

const SIZE = 8192;

function createQueue(depth) {
  const wrIds = [];
  const returned = [];
  const post = (wrId) => wrIds.push(wrId);
  const memory = { takeSend: (size) => ({ size, block: {} }), giveSend: (slot) => returned.push(slot) };
  const queue = new SendQueue({ depth, inline: 0, send: post, read: post }, memory, {});
  const send = () => {
    const slot = queue.reserve(SIZE, true);
    if (slot) queue.send(slot, SIZE, true);
    return slot;
  };
  return { queue, wrIds, returned, send };
}

t.test('a READ that completes after a later SEND, as on siw, frees no buffer that is in flight', async (t) => {
  const { queue, wrIds, returned, send } = createQueue(4);
  queue.read({}, {});
  const slots = [send(), send(), send()];
  queue.complete(wrIds[1]);
  t.same([Boolean(send()), Boolean(send())], [true, false], 'the READ keeps its entry');
  queue.complete(wrIds[0]);
  t.equal(returned.length, 1);
  t.equal(returned[0], slots[0]);
  t.same([Boolean(send()), Boolean(send())], [true, false], 'and then frees that alone');
});

t.test('entries stay right when the numbers wrap', async (t) => {
  const { queue, wrIds, returned, send } = createQueue(6);
  for (let round = 0; round < 30_000; round++) {
    send();
    queue.read({}, {});
    send();
    const [, read, last] = wrIds.splice(0);
    for (const wrId of round % 2 ? [read, last] : [last, read]) queue.complete(wrId);
  }
  t.equal(returned.length, 60_000);
  t.equal(Array.from({ length: 10 }, send).filter(Boolean).length, 6);
});
