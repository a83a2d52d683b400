// A thread ends with its device open, and takes the process, or the other threads' transfers, with it.
import t from 'tap';
import {
  echo,
  eventually,
  leftSince,
  MiB,
  readPattern,
  resourceCounts,
  roundTrip,
  scenario,
  serve,
  startPeer,
  transportFor,
  writePattern,
} from './harness/scenario.js';

scenario(t, 'a worker that is terminated in mid-transfer frees all that it held', async (t, setup) => {
  const transport = await transportFor(t, setup);
  const echoing = await serve(transport, setup.host, echo);
  const accepted = [];
  const reading = await serve(transport, setup.host, (connection) => {
    accepted.push({ connection, outcome: readPattern(connection) });
    writePattern(connection, Number.POSITIVE_INFINITY, 2 * MiB).catch(() => {});
  });
  // The first thread leaves descriptors of Node's own behind.
  await (await startPeer(t, undefined, { thread: true })).terminate();
  const before = resourceCounts();

  const worker = await startPeer(t, setup, { thread: true });
  const flood = async ({ transport, host }, at) => {
    for (const size of [20_000, 2 * MiB]) {
      const connection = await transport.connect(at);
      void writePattern(connection.resume(), Number.POSITIVE_INFINITY, size);
    }
    return (await serve(transport, host, echo)).at;
  };
  const workerAt = await worker.run(flood, reading.at);
  await eventually(() => accepted.filter(({ connection }) => connection.bytesRead > MiB).length === 2);
  const own = await transport.connect(echoing.at);
  const [bytes] = await Promise.all([roundTrip(own, 8 * MiB), worker.terminate()]);
  t.equal(bytes, 8 * MiB, "the main thread's transfer is intact");
  for (const { outcome } of accepted) t.match(await outcome, { intact: true, code: /ECONNRESET|EPIPE/ });

  own.end();
  t.same(await leftSince(before), {});
  t.equal(transport.stats().rdma.pinnedBytes, 0, "the worker's share of the budget is back");
  await t.resolves(transport.listen(workerAt), 'and so is its port');
});
