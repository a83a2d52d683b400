// With RDMA on, every command hangs after printing its result, with one thread at 100% CPU.
import { text } from 'node:stream/consumers';
import t from 'tap';
import {
  echo,
  eventually,
  isFull,
  leftSince,
  MiB,
  once,
  oneForEachDevice,
  patternAt,
  program,
  resourceCounts,
  roundTrip,
  scenario,
  serve,
  serveEcho,
  sleep,
  startNode,
  startPeer,
  stopClocks,
  tcpSetup,
  times,
  transportFor,
} from './harness/scenario.js';

/** An exit that waited for either of these would never come. */
const endlessWaits = { ms_async_rdma_linger: 3600, ms_close_timeout: 3600 };
const EXITS = isFull ? 100 : 40;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * The guest has one CPU, where a garbage collection in the peer or in this process can take 100 ms. So the program comes
 * first, as it would on a machine of its own, and a shell prints the time of its exit.
 */
const stopwatch = ['nice', '-n', '-20', 'bash', '-c', '"$@" && echo $EPOCHREALTIME', 'stopwatch'];

async function startEcho(t, setup) {
  const peer = await startPeer(t, setup);
  const at = await peer.run(serveEcho);
  return { at, pid: peer.pid };
}

/** Gives the waits from closing to exit. Unless `isFull`, all but the last end where Node would exit, in one process. */
async function waitsForExit(t, { type, settings }, at) {
  const waits = [];
  for (let first = 0, rounds = isFull ? 1 : EXITS; first < EXITS; first += rounds) {
    const job = { type, settings: { ...settings, ...endlessWaits }, at, rounds, first };
    const child = startNode(t, [program('finishing'), JSON.stringify(job)], { prefix: stopwatch });
    const output = text(child.stdout);
    t.equal(await child.exited, 0, 'it exits by itself');
    const [report, exitSeconds] = (await output).split('\n', 2).map((line) => JSON.parse(line));
    waits.push(...report.waits.slice(0, -1), 1000 * exitSeconds - report.doneAt);
  }
  return waits;
}

let onTcp;

scenario(t, 'a program that has closed its connections exits as it would on TCP', async (t, setup) => {
  onTcp ??= await waitsForExit(t, tcpSetup, (await startEcho(t, tcpSetup)).at);
  const { at, pid } = await startEcho(t, setup);
  const before = resourceCounts(pid);
  const waits = await waitsForExit(t, setup, at);
  const figures = (all) => `median ${median(all).toFixed(0)} ms, most ${Math.max(...all).toFixed(0)} ms`;
  t.comment(`${figures(waits)}; on TCP ${figures(onTcp)}`);
  // A busy host delays single rounds on any backend, so by default the four ways to finish are judged by medians.
  for (const way of [0, 1, 2, 3]) {
    const [ours, tcp] = [waits, onTcp].map((all) => all.filter((_, round) => round % 4 === way));
    t.ok((isFull ? Math.max(...ours) : median(ours)) < median(tcp) + 100, 'within 100 ms of TCP');
  }
  t.same(await leftSince(before, pid), {}, 'the peer is left with no QP and no pinned memory');
});

scenario(t, 'no exit waits for a tick, at either end', async (t, setup) => {
  const peer = await startPeer(t, setup);
  await peer.run(() => stopClocks());
  const at = await peer.run(serveEcho);
  const job = { type: setup.type, settings: { ...setup.settings, ...endlessWaits }, at, rounds: EXITS, noTicks: true };
  const child = startNode(t, [program('finishing'), JSON.stringify(job)]);
  const output = text(child.stdout);
  t.equal(await child.exited, 0);
  t.equal(JSON.parse(await output).waits.length, EXITS);
});

const endings = {
  'process.exit()': [7, (peer) => peer.run(() => void setImmediate(() => process.exit(7)))],
  'an uncaught exception': [1, (peer) => peer.run(({ connection }) => void connection.on('data', () => null.fault))],
  'Ctrl-C': ['SIGINT', (peer) => peer.kill('SIGINT')],
};

for (const [ending, [status, cause]] of Object.entries(endings)) {
  scenario(t, `${ending} in mid-transfer exits at once`, async (t, setup) => {
    const listener = await serve(await transportFor(t, setup), setup.host);
    const before = resourceCounts();
    const peer = await startPeer(t, setup, { settings: endlessWaits, stderr: 'ignore' });
    const flood = async (self, at) => {
      // The first is never read, so it could not be flushed.
      const stuck = await self.transport.connect(at);
      for (let count = 0; count < 16; count++) stuck.write(patternAt(0, MiB));
      self.connection = await self.transport.connect(at);
      self.connection.pipe(self.connection).write(patternAt(0, 2 * MiB));
    };
    const flooding = peer.run(flood, listener.at);
    const [unread] = await once(listener, 'connection');
    const [busy] = await once(listener, 'connection');
    unread.on('error', () => {});
    echo(busy);
    await flooding;
    await eventually(() => busy.bytesRead > 2 * MiB);
    // The answer may be cut off by the exit.
    Promise.resolve(cause(peer)).catch(() => {});
    t.equal(await peer.exited, status);
    // As on TCP, its end waits behind what the kernel still has for us.
    unread.resume();
    t.same(await leftSince(before), {}, 'the peer is left with no QP and no pinned memory');
  });
}

scenario(
  t,
  '100 idle connections cost under 1% of a core',
  async (t, setup) => {
    const { at } = await serve(await transportFor(t, setup), setup.host, echo);
    const peer = await startPeer(t, setup);
    const open = ({ transport }, at) => Promise.all(times(100, async () => roundTrip(await transport.connect(at))));
    await peer.run(open, at);
    const share = async () => {
      const [start, startedAt] = [process.cpuUsage(), performance.now()];
      await sleep(3000);
      const { user, system } = process.cpuUsage(start);
      return (user + system) / 1000 / (performance.now() - startedAt);
    };
    // The first seconds may still hold the compiler's and the collector's work.
    await t.resolves(eventually(async () => (await peer.run(share)) < 0.01));
  },
  oneForEachDevice,
);
