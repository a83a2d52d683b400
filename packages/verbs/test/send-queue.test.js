import t from 'tap';
import { SendQueue } from '../dist/stream/send-queue.js';

const SIZE = 8192;

function createQueue(depth) {
  const tags = [];
  const returned = [];
  const post = (_qp, tag) => tags.push(tag);
  const pool = {
    senders: 0,
    allowed: () => 2 ** 30,
    take: (_use, size) => ({ size, block: {} }),
    give: (_use, slot) => returned.push(slot),
  };
  const engine = { pool, device: { queueSend: post, queueRead: post } };
  const queue = new SendQueue({
    engine,
    depth,
    inline: 0,
    counts: {},
    settings: { ms_async_rdma_max_window: 2 ** 30 },
  });
  const send = () => {
    const slot = queue.reserve(SIZE, true);
    if (slot) queue.send(slot, SIZE, true);
    return slot;
  };
  return { queue, tags, returned, send };
}

t.test('a READ that completes after a later SEND, as on siw, frees no buffer that is in flight', async (t) => {
  const { queue, tags, returned, send } = createQueue(4);
  queue.read({}, {});
  const slots = [send(), send(), send()];
  queue.complete(tags[1]);
  t.same([Boolean(send()), Boolean(send())], [true, false], 'the READ keeps its place');
  queue.complete(tags[0]);
  t.equal(returned.length, 1);
  t.equal(returned[0], slots[0]);
  t.same([Boolean(send()), Boolean(send())], [true, false], 'and then frees that alone');
});

t.test('places stay right when the numbers wrap', async (t) => {
  const { queue, tags, returned, send } = createQueue(6);
  for (let round = 0; round < 30_000; round++) {
    send();
    queue.read({}, {});
    send();
    const [, read, last] = tags.splice(0);
    for (const tag of round % 2 ? [read, last] : [last, read]) queue.complete(tag);
  }
  t.equal(returned.length, 60_000);
  t.equal(Array.from({ length: 10 }, send).filter(Boolean).length, 6);
});
