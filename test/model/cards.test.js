// What each card does that rxe and siw do not, as its driver's source shows it.
import { once } from 'node:events';
import os from 'node:os';
import { text } from 'node:stream/consumers';
import { mock } from 'node:test';
import t from 'tap';
import { quirksOf as iwarpQuirks } from '../../packages/iwarp/dist/quirks.js';
import { quirksOf as rdmaQuirks } from '../../packages/rdma/dist/quirks.js';
import { pinnedBy } from '../../packages/verbs/dist/device/quirks.js';
import { connectedPair, KIB, MIB, Simulation, twoNodes } from '../properties/simulation.js';
import { everySetup } from './index.js';
import { profiles } from './profiles.js';

const queuePairOf = ({ host }) => [...[...host.devices][0].queuePairs][0];
const ignoreErrors = (connection) => connection.on('error', () => {});
const OVER_TCP = { ms_async_rdma_cm: false };

async function nodesFor(t, ...options) {
  const { simulation, client, server, dial } = await twoNodes(...options);
  t.teardown(() => Promise.all([client.transport.close(), server.transport.close()]).then(() => simulation.close()));
  const echo = async (connection) => String((await once((await connection).end('echo'), 'data'))[0]);
  return { simulation, client, server, dial, echo };
}

t.setTimeout(0);

t.test('each backend charges what the card pins', async (t) => {
  for (const [name, { driver, kind, pinnedKiB }] of Object.entries(profiles)) {
    if (!pinnedKiB) continue;
    const { queueBuffers, inlineSteps } = (kind === 'iwarp' ? iwarpQuirks : rdmaQuirks)(driver);
    const queuePair = pinnedBy(queueBuffers.queuePair(64, 64, inlineSteps[0]), 4 * KIB) / KIB;
    t.strictSame({ queuePair, cq: pinnedBy(queueBuffers.cq(1024), 4 * KIB) / KIB }, pinnedKiB, name);
  }
  t.equal(pinnedBy(rdmaQuirks('mlx5_core').queueBuffers.queuePair(64, 64, 128), 64 * KIB), 64 * KIB);
});

for (const { name, profile, settings } of everySetup) {
  t.test(`${name}: small messages keep their own bytes, whatever inline size is asked for`, async (t) => {
    const node = { profile, ipoib: true, settings: { ...OVER_TCP, ...settings, ms_async_rdma_max_inline: 200 } };
    const { dial, simulation } = await nodesFor(t, node);
    const connection = await dial();
    const messages = Array.from({ length: 100 }, (_, index) => Buffer.alloc(1 + 2 * index, index));
    const answer = connection.toArray();
    for (const message of messages) await new Promise((resolve) => connection.write(message, resolve));
    connection.end();
    t.ok(Buffer.concat(await answer).equals(Buffer.concat(messages)));
    simulation.checkVerbs();
  });
}

t.test('both ends use a global routing header if either port needs one, and else neither', async (t) => {
  for (const ends of [
    ['connectx-vf', 'connectx-ib'],
    ['connectx-ib', 'connectx-vf'],
    ['connectx-ib', 'connectx-ib'],
  ]) {
    const { client, server, dial, echo } = await nodesFor(
      t,
      ...ends.map((profile) => ({ profile, settings: OVER_TCP })),
    );
    const connection = await dial();
    const needed = ends.includes('connectx-vf');
    t.strictSame(
      [client, server].map((node) => queuePairOf(node).attributes.path.global !== undefined),
      [needed, needed],
    );
    t.equal(await echo(connection), 'echo');
  }
});

t.test('partitions', async (t) => {
  const node = (options, settings) => ({
    profile: 'connectx-ib',
    pkeys: [0x7fff, 0x0005, 0x8001, 0x8005],
    ...options,
    settings: { ...OVER_TCP, ...settings },
  });
  const indexWith = async (...nodes) => {
    const { client, server, dial, echo } = await nodesFor(t, ...nodes);
    const connection = await dial();
    const indexes = [client, server].map((each) => queuePairOf(each).attributes.pkeyIndex);
    t.equal(await echo(connection), 'echo');
    return indexes;
  };
  t.strictSame(await indexWith(node({ ipoib: true, pkey: 0x8001 })), [2, 2], "the interface's");
  t.strictSame(await indexWith(node({}, { ms_async_rdma_pkey: '0x5' })), [3, 3], "the setting's, as a full member");
  const pkeys = [0xffff, 0x8001];
  const mixed = await indexWith(node({ pkeys, ipoib: true, pkey: 0x8001 }), node({ pkeys }));
  t.strictSame(mixed, [0, 0], 'the first, with a peer that names none');
  const { dial } = await nodesFor(t, node({}, { ms_async_rdma_pkey: '0x8009' }), node({}));
  await t.rejects(dial(), { code: 'ERR_VERBLINE_NO_DEVICE', message: /0x8009.*has only 0x7fff, 0x5, 0x8001/ });
  for (const ms_async_rdma_pkey of ['8001', '0x0', '0x8000', '0x18001']) {
    await t.rejects(new Simulation().addNode(node({}, { ms_async_rdma_pkey })), { message: /partition key in hex/ });
  }
});

t.test("InfiniBand keeps the subnet manager's service level unless one is set", async (t) => {
  const levelWith = async (profile, settings) => {
    const { client, dial } = await nodesFor(t, { profile, ipoib: true, serviceLevel: 5, settings });
    await dial();
    return queuePairOf(client).attributes.path.serviceLevel;
  };
  t.equal(await levelWith('connectx-ib', {}), 5);
  t.equal(await levelWith('connectx-ib', OVER_TCP), 0);
  t.equal(await levelWith('connectx-ib', { ms_async_rdma_sl: 3 }), 3);
  t.equal(await levelWith('e810-roce', OVER_TCP), 3);
  const unmapped = { profile: 'omni-path', settings: { ...OVER_TCP, ms_async_rdma_sl: 3 } };
  const { dial } = await nodesFor(t, unmapped, { profile: 'omni-path', settings: OVER_TCP });
  await t.rejects(dial(), { code: 'EHOSTUNREACH', hint: /service level 3/ });
});

t.test(
  'dials that were given up on a silent iWARP peer do not pile up, and it is reached once it is back',
  async (t) => {
    const { simulation, client, server, dial, echo } = await nodesFor(t, { profile: 'x722' });
    const at = (await server.transport.listen()).on('connection', ignoreErrors).addresses();
    const restore = server.host.cutLink({ sparesTcp: true });
    for (let count = 0; count < 30; count++) {
      const giveUp = new AbortController();
      const failed = t.rejects(client.transport.connect(at, { signal: giveUp.signal }), { name: 'AbortError' });
      await simulation.wire.settle();
      giveUp.abort();
      await failed;
    }
    await simulation.wire.settle();
    t.equal(client.host.live().queuePairs, 8);
    const waiting = client.transport.connect(at);
    await simulation.wire.settle();
    restore();
    ignoreErrors(await simulation.until(waiting)).destroy();
    t.equal(await echo(dial()), 'echo');
  },
);

t.test("on Chelsio's cards, a post after the peer's close is a reset and no failure of the device", async (t) => {
  const { simulation, nodes, client } = await connectedPair({ profile: 'chelsio' });
  nodes[0].host.fail('post', { code: 'EINVAL' });
  client.write(10);
  await simulation.until(client.closed, 3000);
  t.equal(client.error.code, 'ECONNRESET');
  await simulation.close();
});

t.test('an rdma-cm listener follows its address when a bond fails over', async (t) => {
  const { simulation, server, dial, echo } = await nodesFor(t, { profile: 'connectx-roce' });
  const before = await dial();
  for (let count = 0; count < 2; count++) {
    server.host.failOver();
    await simulation.wire.settle();
    t.equal(await echo(dial()), 'echo');
  }
  t.equal(await echo(before), 'echo');
  t.ok(server.host.keepsProcessAlive);
});

t.test("the kernel's search for a silent neighbour is kept off the event loop", async (t) => {
  // Index 1 is link-local, and so is not the address that TCP has reached.
  const node = { profile: 'connectx-roce', settings: { ...OVER_TCP, ms_async_rdma_gid_idx: 1 } };
  const { simulation, client, dial } = await nodesFor(t, node);
  client.host.isSilentNeighbour = true;
  await t.rejects(dial(), { code: 'ECONNREFUSED', message: /no RDMA path/ });
  simulation.checkVerbs();
});

t.test('what has run out is named, and all works once it is back', async (t) => {
  const { client, dial, echo } = await nodesFor(t, { profile: 'e810-iwarp' });
  for (const [call, code, expected] of [
    ['createQueuePair', 'ENOMEM', { message: /irdma0 has run out of queue pairs, of which it has 16384/ }],
    ['createCq', 'EAGAIN', { message: /run out of completion queues/, hint: /rdma.max/ }],
    ['allocate', 'ENOMEM', { message: /run out of memory regions/ }],
    ['open', 'ENOMEM', { message: /out of memory/ }],
    ['open', 'EMFILE', { code: 'EMFILE', hint: /ulimit -n/ }],
    ['openCm', 'ENFILE', { code: 'ENFILE', hint: /fs.file-max/ }],
  ]) {
    client.host.fail(call, { code });
    await t.rejects(dial(), expected, `${code} from ${call}`);
    const connection = await dial();
    t.equal(await echo(connection), 'echo');
    await once(connection.resume(), 'close');
    await client.host.wire.advance(2000);
  }
});

for (const pageBytes of [4 * KIB, 64 * KIB]) {
  t.test(
    `with pages of ${pageBytes} bytes, connections fill the locked-memory limit as their statistics say`,
    async (t) => {
      const warnings = [];
      const node = { profile: 'connectx-roce', pageBytes };
      const onWarning = (warning) => warnings.push(warning);
      const { simulation, client, dial } = await nodesFor(t, { ...node, lockLimit: 8 * MIB, onWarning }, node);
      const connections = [await dial()];
      const expected = (8 * MIB) / (connections[0].stats().rdma.queueBytes + 4 * KIB);
      while (connections.length < 0.8 * expected) connections.push(await dial());
      const busy = await dial();
      await once(busy.end(Buffer.alloc(MIB)).resume(), 'close');
      t.ok(busy.stats().rdma.peakWindowBytes >= 64 * KIB, 'buffers get a share of what the queues leave');
      t.strictSame(warnings, []);

      const refusal = await (async () => {
        for (;;) connections.push(await dial());
      })().catch((error) => error);
      t.match(refusal, { code: 'ERR_VERBLINE_MEMORY_LIMIT', message: /locked-memory limit is 8 MiB/ });
      t.ok(Math.abs(connections.length / expected - 1) < 0.1, `${connections.length} connections, against ${expected}`);
      t.match(warnings, [{ code: 'VERBLINE_LOW_MEMORY_LIMIT', message: /queues of \d+ connections leave little/ }]);

      client.host.lockLimit = 16 * MIB;
      connections.push(await dial());
      const texts = connections.map((_, index) => `${index}`.repeat(200));
      const answers = connections.map((connection, index) => text(connection.end(texts[index])));
      t.strictSame(await Promise.all(answers), texts, 'each keeps its own bytes, and a raised limit counts at once');
      simulation.checkVerbs();
    },
  );
}

t.test('completion queues grow, so that few must be polled', async (t) => {
  const { client, dial } = await nodesFor(t, { profile: 'x722' });
  for (let count = 0; count < 600; count++) await dial();
  t.ok(client.host.live().cqs <= 20, `${client.host.live().cqs} queues, where those of the first size would be 40`);
});

t.test(
  'connections that follow one another share one opening of the device, which pins nothing between them',
  async (t) => {
    const { simulation, client, dial } = await nodesFor(t, { profile: 'x722' });
    const devices = new Set();
    for (let count = 0; count < 3; count++) {
      const connection = await dial();
      devices.add([...client.host.devices][0]);
      await once(connection.end(Buffer.alloc(100 * KIB)).resume(), 'close');
      await simulation.wire.advance(1000);
      t.equal(client.host.pinnedBytes, 0);
    }
    t.equal(devices.size, 1);
    await simulation.wire.advance(1000);
    t.equal(client.host.live().devices, 0);
  },
);

t.test('only the default deadline of a dial starts again, and only while the host is overloaded', async (t) => {
  const secondsUntilTimeout = async (t, loadEachCpu, settings, options) => {
    const { simulation, client, server } = await nodesFor(t, { profile: 'x722', settings });
    const at = (await server.transport.listen()).addresses();
    t.teardown(server.host.cutLink());
    t.capture(os, 'loadavg', () => [loadEachCpu * os.cpus().length]);
    mock.timers.enable({ apis: ['setTimeout'] });
    let [error, seconds] = [undefined, 0];
    client.transport.connect(at, options).catch((reason) => {
      error = reason;
    });
    for (; !error && seconds < 100; seconds++) {
      await simulation.wire.settle();
      mock.timers.tick(1000);
      await new Promise(setImmediate);
    }
    mock.timers.reset();
    t.equal(error?.code, 'ETIMEDOUT');
    return seconds;
  };
  for (const [name, expected, ...given] of [
    ['busy', 10, 7],
    ['overloaded', 60, 9],
    ['by a setting', 10, 9, { ms_connection_ready_timeout: 10 }],
    ['by an option', 10, 9, {}, { timeout: 10_000 }],
  ]) {
    await t.test(name, async (t) => t.equal(await secondsUntilTimeout(t, ...given), expected));
  }
});
