// One connection holds on to shared receive buffers until none are left, and the daemon stops receiving.
import t from 'tap';
import {
  checkNoRnr,
  connectedPair,
  echo,
  isFull,
  KiB,
  MiB,
  pinnedBytes,
  rdmaSetups,
  readPattern,
  roundTrip,
  rxe,
  serve,
  sleep,
  transportFor,
  whole,
  writePattern,
} from './harness/scenario.js';

/** The shorter pause still outlasts keepalive's interval and timeout. */
const [SECONDS, BYTES] = isFull ? [60, 1024 * MiB] : [15, 64 * MiB];
const settings = { ms_async_rdma_max_pinned: 8 * MiB, ms_async_rdma_keepalive_interval: 1 };

async function stall(t, setup, size) {
  const transport = await transportFor(t, setup, settings);
  const [writer, reader] = await connectedPair(transport, await serve(transport, setup.host));
  const neighbour = await transport.connect((await serve(transport, setup.host, echo)).at);
  const written = writePattern(writer, BYTES, size).then(() => writer.end());
  return { name: `${setup.name}, in writes of ${size / KiB} KiB`, writer, reader, neighbour, written };
}

// All the set-ups share the one pause.
t.test(`a reader pauses for ${SECONDS} s while its peer writes ${BYTES / MiB} MiB`, async (t) => {
  const sizes = [60 * KiB, 2 * MiB, 500 * KiB];
  const stalls = await Promise.all(rdmaSetups.map((setup, index) => stall(t, setup, sizes[index])));
  const samples = [];
  for (const until = performance.now() + 1000 * SECONDS; performance.now() < until; await sleep(2000)) {
    await Promise.all(stalls.map(({ neighbour }) => roundTrip(neighbour, 200 * KiB)));
    samples.push({ pinned: pinnedBytes(), buffers: process.memoryUsage().arrayBuffers });
  }
  t.ok(samples.length >= 2, `a second connection on each ran ${samples.length} times meanwhile`);
  const most = (key) => Math.max(...samples.map((sample) => sample[key])) / MiB;
  t.ok(most('pinned') <= 8 && most('buffers') < 100, `${most('pinned')} MiB pinned, ${most('buffers')} MiB of buffers`);

  for (const { name, writer, reader, written } of stalls) {
    t.ok(writer.bytesWritten < 12 * MiB, `${name}: the writer was held at ${writer.bytesWritten} bytes`);
    t.same([writer.errored, reader.errored], [null, null], 'keepalive held');
    const [outcome] = await Promise.all([readPattern(reader), written]);
    t.same(outcome, whole(BYTES));
  }
  checkNoRnr(t, rxe);
});
