// The paths that a write can take: copied, sent from the program's own memory, read by the peer, or buffered.
import t from 'tap';
import { allocate } from 'verbline';
import { connectedPair, KIB, MIB } from './simulation.js';

async function finish({ simulation, client, server }) {
  await simulation.finish([client, server]);
  for (const end of [client, server]) end.checkAlways();
  for (const end of [client, server]) end.checkComplete();
  await simulation.close();
}

const regionsOf = ({ host }, kind) =>
  [...[...host.devices][0].regions.values()].filter((region) => region.kind === kind);

for (const profile of ['x722', 'connectx-roce']) {
  t.test(`${profile}: a buffer from allocate is sent with no copy, no registration and no remote access`, async (t) => {
    const pair = await connectedPair({ profile });
    const { simulation, client, server } = pair;
    server.connection.off('data', server.take).resume();
    const buffer = allocate(client.transport, MIB);
    t.ok(buffer.every((byte) => byte === 0));
    const write = () => simulation.until(new Promise((resolve) => client.connection.write(buffer, resolve)));
    await write();
    const { registrations } = client.host.counts;
    for (let count = 0; count < 8; count++) await write();
    t.equal(client.host.counts.registrations, registrations);
    t.match(client.connection.stats().rdma, { copiedBytesOut: 0, zeroCopyBytesOut: 9 * MIB });
    t.same([regionsOf(client, 'expose').length, server.host.counts.reads], [0, 0]);
    await simulation.finish([client, server]);
    await simulation.close();
  });

  t.test(`${profile}: large writes overlap, and are called back in order`, async (t) => {
    const pair = await connectedPair({ profile, settings: { ms_async_rdma_zero_copy_threshold: 64 * KIB } });
    const { simulation, client } = pair;
    client.write(64 * KIB);
    await simulation.wire.settle();
    for (let count = 0; count < 2; count++) client.write(64 * KIB);
    t.equal(regionsOf(client, 'expose').length, 2, 'the second is advertised before the first is read');
    await finish(pair);
  });

  t.test(`${profile}: writes to a peer that is silent complete up to the allowance, and all arrive`, async (t) => {
    const pair = await connectedPair({ profile });
    const { simulation, client } = pair;
    const restore = client.host.cutLink();
    client.connection.unref();
    for (const length of [100_000, MIB, 10]) client.write(length);
    await simulation.wire.advance(100);
    t.equal(client.calledBack, client.written);
    t.ok(client.host.keepsProcessAlive, 'no kernel would send them after an exit');
    client.write(4 * MIB);
    await simulation.wire.advance(100);
    t.equal(client.pendingWrites, 1, 'beyond that is back-pressure');
    restore();
    await finish(pair);
  });

  t.test(`${profile}: destroy() still delivers buffered writes`, async (t) => {
    const { simulation, client, server } = await connectedPair({ profile });
    const restore = client.host.cutLink();
    client.write(100_000);
    await simulation.wire.advance(100);
    client.connection.destroy();
    restore();
    await simulation.finish([client, server]);
    t.same([client.calledBack, server.read, server.sawEnd], [100_000, 100_000, true]);
    await simulation.close();
  });
}

t.test('with no threshold set, READ is used only above the allowance, and only where it beats copying', async (t) => {
  for (const [registrationCost, length, expected] of [
    [0.1, 4 * MIB, 0],
    [0.1, 5 * MIB, 5 * MIB],
    [3, 5 * MIB, 0],
  ]) {
    const pair = await connectedPair({ profile: 'connectx-roce' });
    pair.client.host.registrationCost = registrationCost;
    pair.client.write(length);
    await finish(pair);
    t.equal(pair.server.host.counts.readBytes, expected);
  }
});

t.test('at the limit on pinned memory allocate gives an ordinary buffer, and counts it', async (t) => {
  const pair = await connectedPair({ profile: 'x722', lockLimit: 8 * MIB });
  const { transport } = pair.client;
  const sizes = Array.from({ length: 8 }, () => allocate(transport, MIB).length);
  t.same([sizes, transport.stats().rdma.allocateFallbacks], [Array(8).fill(MIB), 2]);
  pair.client.write(2 * MIB, true);
  await finish(pair);
  t.ok(pair.server.connection.stats().rdma.peakWindowBytes >= 256 * KIB);
});
