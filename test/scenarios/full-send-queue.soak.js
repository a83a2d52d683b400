// The peer's credit reopens the window before a send completion has freed the slot, and the next post fails.
import t from 'tap';
import {
  alterDevices,
  checkNoRnr,
  closed,
  completeSendsLate,
  isFull,
  nextTurn,
  once,
  oneForEachDevice,
  patternAt,
  readPattern,
  scenario,
  serve,
  startPeer,
  transportFor,
  whole,
} from './harness/scenario.js';

const settings = { ms_async_rdma_queue_depth: 4, ms_async_rdma_buffer_size: 4096 };
const MESSAGES = isFull ? 1_000_000 : 200_000;

/** Gives what it read, while it wrote messages of 1 to 100 bytes, a varying number in each turn. */
async function exchange({ connection }, messages) {
  const outcome = readPattern(connection);
  for (let count = 0, offset = 0; count < messages; count++) {
    const length = 1 + (count % 100);
    if (!connection.write(patternAt(offset, length))) await once(connection, 'drain');
    else if (count % 997 < 5) await nextTurn();
    offset += length;
  }
  await closed(connection.end());
  return { outcome: await outcome, sends: connection.stats().rdma.sends };
}

scenario(
  t,
  `${MESSAGES} small messages go each way at depth 4`,
  async (t, setup) => {
    const entries = completeSendsLate();
    t.teardown(() => alterDevices());
    const listener = await serve(await transportFor(t, setup, settings), setup.host, undefined, {
      allowHalfOpen: true,
    });
    const peer = await startPeer(t, setup, { settings });
    const dial = async (self, at) => {
      self.connection = await self.transport.connect({ ...at, allowHalfOpen: true });
    };
    const [[connection]] = await Promise.all([once(listener, 'connection'), peer.run(dial, listener.at)]);
    for (const { outcome, sends } of await Promise.all([
      exchange({ connection }, MESSAGES),
      peer.run(exchange, MESSAGES),
    ])) {
      t.same(outcome, whole(50.5 * MESSAGES));
      t.ok(sends > 0.012 * MESSAGES, `in ${sends} SENDs`);
    }
    t.ok(entries.most >= 3 && entries.most <= 4, `${entries.most} of the 4 entries were in use at once`);
    checkNoRnr(t, setup);
  },
  oneForEachDevice,
);
