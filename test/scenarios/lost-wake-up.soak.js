// The write path drains the completion queue, so the event loop is never told of the data that has come in.
import t from 'tap';
import {
  armLate,
  isFull,
  KiB,
  oneForEachDevice,
  patternAt,
  scenario,
  serve,
  startPeer,
  stopClocks,
} from './harness/scenario.js';

const settings = { ms_async_rdma_polling_us: 0, ms_async_rdma_keepalive_interval: 0 };

/** Answers each byte with `size` bytes. */
async function answer({ transport, host }, size) {
  const reply = patternAt(0, size);
  return (await serve(transport, host, (connection) => connection.on('data', () => connection.write(reply)))).at;
}

async function ask({ transport }, at, size, rounds) {
  const connection = await transport.connect(at);
  const request = Buffer.of(0);
  let [answered, bytes] = [0, 0];
  await new Promise((resolve, reject) => {
    connection.on('error', reject).write(request);
    connection.on('data', ({ length }) => {
      bytes += length;
      if (bytes < size * (answered + 1)) return;
      if (++answered < rounds) connection.write(request);
      else resolve();
    });
  });
  connection.end();
  return bytes;
}

scenario(
  t,
  'strict requests and replies never stall, with no polling and no keepalive',
  async (t, setup) => {
    const [server, client] = await Promise.all([startPeer(t, setup, { settings }), startPeer(t, setup, { settings })]);
    // The poller's timer polls too, which would turn a lost wake-up into a mere delay.
    await Promise.all([server, client].map((peer) => peer.run(() => stopClocks())));
    await Promise.all([server, client].map((peer) => peer.run(() => armLate())));
    for (const [size, rounds] of [
      [100 * KiB, isFull ? 100_000 : 500],
      [1, isFull ? 100_000 : 5000],
    ]) {
      const at = await server.run(answer, size);
      t.equal(await client.run(ask, at, size, rounds), size * rounds, `${rounds} rounds of ${size} bytes`);
    }
  },
  oneForEachDevice,
);
