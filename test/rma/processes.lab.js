// Owners that are busy, killed, short of locked memory, or behind a slow link.
import t from 'tap';
import {
  allocate,
  asOrdinaryUser,
  createTransport,
  eventually,
  exposeRegion,
  failureOf,
  KiB,
  MiB,
  oneForEachDevice,
  openRegion,
  rdmaSetups,
  scenario,
  shell,
  startPeer,
  transportFor,
} from '../scenarios/harness/scenario.js';
import { exposeOnEach, loopSynchronously, useBusyOwner } from './processes.js';

scenario(
  t,
  'reads and writes complete while the owner is in a synchronous loop, and fail when it is killed',
  async (t) => {
    const owner = await startPeer(t);
    const tokens = await owner.run(exposeOnEach, rdmaSetups);
    const remotes = [];
    for (const [index, setup] of rdmaSetups.entries())
      remotes.push(await openRegion(await transportFor(t, setup), tokens[index]));
    const looping = owner.run(loopSynchronously);
    for (const [index, { name }] of rdmaSetups.entries()) await useBusyOwner(t, remotes[index], name);
    t.same(await looping, [42, 42, 42], 'the loop saw each write');

    const readForEver = async (remote) => {
      for (const bytes = Buffer.alloc(remote.size); ; ) await remote.read(bytes, 0);
    };
    const failures = Promise.all(remotes.map((remote) => failureOf(readForEver(remote))));
    owner.kill('SIGKILL');
    for (const failure of await failures) t.match(failure, { code: 'ECONNRESET' });
  },
  [{ name: 'every set-up' }],
);

scenario(
  t,
  'an ordinary user gets a region within 8 MiB of locked memory, and past it the limit and the remedy',
  async (t) => {
    const owner = await startPeer(t, undefined, { prefix: asOrdinaryUser });
    const exposeSizes = async (_self, { type, host }) => {
      const transport = await createTransport(type);
      const refusal = await failureOf(exposeRegion(transport, { size: 2 ** 30, host }));
      const region = await exposeRegion(transport, { size: 6 * 2 ** 20, host });
      const second = await failureOf(exposeRegion(transport, { size: 2 * 2 ** 20, host }));
      const bytes = Buffer.alloc(2 ** 20);
      region.buffer.fill(5);
      await (await openRegion(transport, region.token)).read(bytes, 5 * 2 ** 20);
      await transport.close();
      return { messages: [refusal.message, second.message], hint: refusal.hint, last: bytes.at(-1) };
    };
    for (const setup of oneForEachDevice) {
      const messages = [/1 GiB .* locked-memory limit is 8 MiB/, /2 MiB .* and 6 MiB is in use/];
      t.match(await owner.run(exposeSizes, setup), { messages, hint: /ulimit -l/, last: 5 }, setup.name);
    }
    owner.disconnect();
    t.equal(await owner.exited, 0, 'and nothing keeps the process alive afterwards');
  },
  [{ name: 'each device' }],
);

scenario(
  t,
  'answers that are on their way when the region closes have none of its later bytes',
  async (t, setup) => {
    const transport = await transportFor(t, setup);
    const region = await exposeRegion(transport, { size: 16 * KiB, host: setup.host });
    const [remote, bytes] = [await openRegion(transport, region.token), allocate(transport, region.size)];
    shell('tc qdisc add dev lo root netem delay 300ms');
    t.teardown(() => shell('tc qdisc del dev lo root'));
    region.buffer.fill(1);
    const reading = failureOf(remote.read(bytes, 0));
    await eventually(() => Number(/backlog (\d+)b/.exec(shell('tc -s qdisc show dev lo'))?.[1]) > 4 * KiB);
    await region.close();
    t.ok(
      region.buffer.every((byte) => byte === 1),
      'the owner keeps its bytes',
    );
    region.buffer.fill(2);
    await reading;
    t.same([bytes[0], bytes.includes(2)], [1, false]);
  },
  oneForEachDevice.filter(({ type }) => type === 'async+iwarp'),
);

scenario(
  t,
  'a list carries a region by RDMA to a peer that has it, and by TCP to one that has not',
  async (t, { host }) => {
    const owner = await transportFor(
      t,
      { type: 'async+iwarp,async+rdma,async+posix' },
      { ms_fallback_network: '192.0.2.0/24' },
    );
    const region = await exposeRegion(owner, { size: MiB, access: 'read-write', host });
    for (const [index, type] of ['async+iwarp', 'async+rdma', 'async+posix'].entries()) {
      const remote = await openRegion(await transportFor(t, { type }), region.token);
      const bytes = Buffer.alloc(3);
      await remote.write(Buffer.of(1), index);
      await remote.read(bytes, 0);
      t.same([remote.type, ...bytes], [type, 1, Number(index > 0), Number(index > 1)]);
    }
    t.same(owner.warnings, []);
  },
  oneForEachDevice.filter(({ type }) => type === 'async+iwarp'),
);

scenario(
  t,
  'on one host a list maps what the region allocated, and otherwise prefers a device to shared memory',
  async (t, { type, host }) => {
    const listOf = (...types) => transportFor(t, { type: ['async+shm', ...types].join() });
    const [owner, withDevice, without] = [
      await listOf(type, 'async+posix'),
      await listOf(type),
      await listOf('async+posix'),
    ];
    const peers = [owner, withDevice, without, await transportFor(t, { type })];
    for (const [memory, types] of [
      [{ size: 64 * KiB }, ['async+shm', 'async+shm', 'async+shm', type]],
      [{ buffer: new SharedArrayBuffer(64 * KiB) }, [type, type, 'async+shm', type]],
    ]) {
      const region = await exposeRegion(owner, { ...memory, access: 'read-write', host });
      const remotes = await Promise.all(peers.map((peer) => openRegion(peer, region.token)));
      t.strictSame(
        remotes.map((remote) => remote.type),
        types,
      );
      for (const [index, remote] of remotes.entries()) await remote.write(Buffer.of(index + 1), index);
      const bytes = Buffer.alloc(4);
      for (const remote of remotes) t.same([...(await remote.read(bytes.fill(0), 0).then(() => bytes))], [1, 2, 3, 4]);
      await region.close();
      t.same([...region.buffer.subarray(0, 4)], [1, 2, 3, 4]);
    }
  },
  oneForEachDevice,
);
