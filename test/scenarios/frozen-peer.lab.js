// The peer's process has stopped, nothing says so, and the client keeps sending into the old connection.
import t from 'tap';
import {
  closed,
  failureOf,
  MiB,
  roundTrip,
  scenario,
  serveEcho,
  startPeer,
  transportFor,
  writePattern,
} from './harness/scenario.js';

const probes = { ms_async_rdma_keepalive_interval: 0.25, ms_async_rdma_keepalive_timeout: 1 };

scenario(t, 'a stopped peer is found if that is asked for, and is otherwise left alone', async (t, setup) => {
  const server = await startPeer(t, setup);
  const at = await server.run(serveEcho);
  const watchful = await transportFor(t, setup, { ms_async_rdma_frozen_timeout: 2 });
  const patient = await (await transportFor(t, setup, probes)).connect(at);
  const [idle, writing] = [await watchful.connect(at), await watchful.connect(at)];

  server.kill('SIGSTOP');
  // Counted in this process's own timers, so that a pause of the whole machine is not blamed on verbline.
  let seconds = 0;
  const clock = setInterval(() => (seconds += 0.25), 250);
  const [idleError, writeError] = await Promise.all([
    closed(idle),
    failureOf(writePattern(writing, 64 * MiB)),
    closed(writing),
  ]);
  clearInterval(clock);
  const timeout = { code: 'ETIMEDOUT', message: /ms_async_rdma_frozen_timeout/ };
  t.match(idleError, timeout, 'on an idle connection');
  t.match(writeError, timeout, 'and a pending write fails');
  t.ok(seconds <= 3, `after ${seconds} s, where 2 were set`);

  server.kill('SIGCONT');
  t.equal(await roundTrip(patient), 64, "by default its device's answers to probes were enough");
  t.equal(await roundTrip(await watchful.connect(at)), 64, 'a new connection works');
});
