// Every connection pins a full set of buffers, until the host runs out and the connections that it has fail too.
import t from 'tap';
import {
  asOrdinaryUser,
  createTransport,
  eventually,
  failureOf,
  KiB,
  MiB,
  once,
  oneForEachDevice,
  pinnedBytes,
  readPattern,
  roundTrip,
  rxe,
  scenario,
  serve,
  serveEcho,
  startPeer,
  times,
  transportFor,
  useSetup,
  usuallyOn,
  whole,
  writePattern,
} from './harness/scenario.js';

scenario(
  t,
  'an idle connection pins 4 KiB, and the last of 100 bursts gets the window of the first',
  async (t, setup) => {
    const server = await startPeer(t, setup, { prefix: asOrdinaryUser });
    const receive = async (self) => {
      self.listener = await serve(self.transport, self.host);
      self.accepted = [];
      self.listener.on('connection', (connection) => self.accepted.push(connection.on('error', () => {}).resume()));
      return self.listener.at;
    };
    const at = await server.run(receive);
    const transport = await transportFor(t, setup);
    const connections = [];
    // The device has one more page, for probes.
    const idle = 301 * 4 * KiB;
    for (let count = 0; count < 300; count++) connections.push((await transport.connect(at)).on('error', () => {}));
    t.equal(pinnedBytes(server.pid), idle, '300 connections that were never used');

    const peakAfter = async ({ accepted }, index, bytes) => {
      while (accepted[index].bytesRead < bytes) await once(accepted[index], 'data');
      return accepted[index].stats().rdma.peakWindowBytes;
    };
    const peaks = [];
    for (const [index, connection] of connections.slice(0, 100).entries()) {
      await writePattern(connection, 6 * MiB, 512 * KiB);
      peaks.push(await server.run(peakAfter, index, 6 * MiB));
    }
    t.ok(peaks[0] >= 512 * KiB, `the first window grew to ${peaks[0] / KiB} KiB`);
    t.ok(peaks[99] >= peaks[0], `the last to ${peaks[99] / KiB} KiB, and the least to ${Math.min(...peaks) / KiB} KiB`);

    const pinned = () => [pinnedBytes(server.pid), pinnedBytes()];
    await eventually(() => Math.max(...pinned()) <= idle);
    t.same(pinned(), [idle, idle], 'both ends give the rest back once they are idle');
  },
  usuallyOn(rxe),
);

const limits = {
  'the memory budget': [{ ms_async_rdma_max_pinned: 44 * KiB }, /ms_async_rdma_max_pinned is 44/],
  'the connection limit': [{ ms_async_rdma_max_connections: 10 }, /limit of 10 RDMA connections/],
};

scenario(t, 'past a limit only the new connection is refused, with a reason', async (t, setup) => {
  const server = await startPeer(t);
  const transport = await transportFor(t, setup);
  for (const [limit, [settings, message]] of Object.entries(limits)) {
    await useSetup(server, setup, settings);
    const at = await server.run(serveEcho);
    const open = await Promise.all(times(10, () => transport.connect(at)));
    t.match(
      await failureOf(transport.connect(at)),
      { code: 'ECONNREFUSED', message },
      `${limit}: the dialer gets the reason`,
    );
    t.match(await server.run(({ warnings }) => warnings.at(-1)), { message }, 'and so does the operator');
    const own = await failureOf(server.run(async ({ transport }, at) => void (await transport.connect(at)), at));
    t.match(own, { code: /^ERR_VERBLINE_\w+_LIMIT$/, message, hint: /Raise/ }, 'its own dial is refused too');
    const echoed = await Promise.all(open.map((connection) => roundTrip(connection, 50_000)));
    t.same(new Set(echoed), new Set([50_000]), 'the others carry on');

    open.pop().end();
    await server.run(({ transport }) => eventually(() => transport.stats().connections === 9));
    const again = await eventually(() => transport.connect(at).catch(() => undefined));
    t.equal(await roundTrip(again), 64, 'and closing one makes room for another');
  }
});

const underLockLimit = (bytes) => [asOrdinaryUser[0], `--memlock=${bytes}`, ...asOrdinaryUser.slice(2)];

scenario(
  t,
  'a low locked-memory limit is named, with the need and the remedy',
  async (t, setup) => {
    const withNone = await startPeer(t, undefined, { prefix: underLockLimit(0) });
    const create = async (_, type) => void (await createTransport(type));
    const hint = /ulimit -l.*LimitMEMLOCK/;
    t.match(await failureOf(withNone.run(create, setup.type)), { message: /limit is 0 .*needs 8 KiB/, hint });

    const transport = await transportFor(t, setup);
    const listener = await serve(transport, setup.host);
    const withLittle = await startPeer(t, setup, { prefix: underLockLimit(64 * KiB) });
    const dialUntilRefused = async (self, at) => {
      self.first = await self.transport.connect(at);
      for (let count = 0; count < 16; count++) await self.transport.connect(at);
    };
    const refusal = failureOf(withLittle.run(dialUntilRefused, listener.at));
    const [first] = await once(listener, 'connection');
    t.match(await refusal, { code: 'ERR_VERBLINE_MEMORY_LIMIT', message: /needs 4 KiB.*limit is 64 KiB/, hint });
    t.match(await withLittle.run(({ warnings }) => warnings), [{ code: 'VERBLINE_LOW_MEMORY_LIMIT' }]);
    const send = ({ first }) => writePattern(first, 2 * MiB, MiB).then(() => void first.end());
    const [outcome] = await Promise.all([readPattern(first), withLittle.run(send)]);
    t.same(outcome, whole(2 * MiB), 'an open connection survives, with nothing left to pin');
  },
  oneForEachDevice,
);
