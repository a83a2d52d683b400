// A daemon fetches its configuration over RDMA as root, calls setuid, and crashes: the kernel refuses a device that
// was opened under other credentials.
import t from 'tap';
import {
  closed,
  createTransport,
  echo,
  eventually,
  failureOf,
  leftSince,
  MiB,
  ordinaryUser,
  resourceCounts,
  roundTrip,
  scenario,
  serve,
  sleep,
  startPeer,
  transportFor,
} from './harness/scenario.js';

const prefix = ['prlimit', '--memlock=8388608'];
const explained = { code: 'ERR_VERBLINE_CREDENTIALS', message: /changed its user/, hint: /before listening/ };

const dropPrivileges = (_, { uid, gid }) => {
  process.setgid(gid);
  process.setuid(uid);
};

const fetchAndClose = async ({ transport }, at) => {
  const connection = await transport.connect(at);
  const bytes = await roundTrip(connection, 2 * MiB);
  await closed(connection.end());
  return bytes;
};

const listen = async (self, port) => {
  self.listener = await serve(self.transport, self.host, echo, { port });
  return self.listener.at;
};

scenario(t, 'connect as root, close, setuid, and go on', async (t, setup) => {
  const transport = await transportFor(t, setup);
  const { at } = await serve(transport, setup.host, echo);
  const daemon = await startPeer(t, setup, { prefix });
  // In one go, so that the first connection has had no time to linger out.
  const fetchChangeFetch = async (self, at, { uid, gid }) => {
    const first = await self.transport.connect(at);
    await roundTrip(first);
    await closed(first.end());
    process.setgid(gid);
    process.setuid(uid);
    return roundTrip(await self.transport.connect(at), 2 * MiB);
  };
  t.equal(await daemon.run(fetchChangeFetch, at, ordinaryUser), 2 * MiB, 'on the same transport');
  t.equal(await roundTrip(await transport.connect(await daemon.run(listen))), 64, 'which also listens');
  const renew = async (self, { type, settings }) => {
    await self.transport.close();
    self.transport = await createTransport(type, settings);
  };
  await daemon.run(renew, setup);
  t.equal(await daemon.run(fetchAndClose, at), 2 * MiB, 'on a new transport');
});

scenario(
  t,
  'connections held across setuid fail with the reason, and listeners and new connections work',
  async (t, setup) => {
    const transport = await transportFor(t, setup);
    const accepted = [];
    const { at } = await serve(transport, setup.host, (connection) => accepted.push(connection) && echo(connection));
    const daemon = await startPeer(t, setup, { prefix });
    // From its first use on, librdmacm keeps two descriptors of its own.
    await daemon.run(listen);
    await daemon.run(({ listener }) => listener.close());
    const before = resourceCounts(daemon.pid);
    const daemonAt = await daemon.run(listen);
    const hold = async (self, at) => {
      self.held = [await self.transport.connect(at), await self.transport.connect(at)];
      await Promise.all(self.held.map((connection) => roundTrip(connection)));
    };
    await daemon.run(hold, at);
    await daemon.run(dropPrivileges, ordinaryUser);

    const dialled = await transport.connect(daemonAt);
    t.equal(await roundTrip(dialled), 64, 'the listener carries on');
    dialled.destroy();

    for (const [index, length] of [64, 2 * MiB].entries()) {
      const use = await failureOf(
        daemon.run(({ held }, index, length) => roundTrip(held[index], length), index, length),
      );
      t.match(use, explained, `a write of ${length} bytes fails, with the reason`);
    }
    const busyShare = async () => {
      const start = performance.eventLoopUtilization();
      await sleep(300);
      return performance.eventLoopUtilization(start).utilization;
    };
    await t.resolves(
      eventually(async () => (await daemon.run(busyShare)) < 0.2),
      'there is no busy loop',
    );

    await daemon.run(({ listener }) => listener.close());
    await daemon.run(listen, daemonAt.port);
    t.equal(await roundTrip(await transport.connect(daemonAt), 2 * MiB), 2 * MiB, 'a new listener has the same port');
    t.equal(await daemon.run(fetchAndClose, at), 2 * MiB, 'a new connection works');

    await daemon.run(({ transport }) => transport.close());
    await Promise.all(accepted.map(closed));
    t.same(await leftSince(before, daemon.pid), {}, 'nothing is left under the old credentials');
  },
);
