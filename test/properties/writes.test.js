// The paths that a write can take: copied, sent from the program's own memory, or given to the kernel socket.
import { once } from 'node:events';
import t from 'tap';
import { allocate } from 'verbline';
import { connectedPair, KIB, MIB } from './simulation.js';

async function finish({ simulation, client, server }) {
  await simulation.finish([client, server]);
  for (const end of [client, server]) end.checkAlways();
  for (const end of [client, server]) end.checkComplete();
  await simulation.close();
}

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
    t.equal(server.host.counts.reads, 0);
    await simulation.finish([client, server]);
    await simulation.close();
  });

  t.test(
    `${profile}: a write is called back only once the peer's device has it, while the stream goes on`,
    async (t) => {
      const pair = await connectedPair({ profile });
      const { simulation, client } = pair;
      const restore = client.host.cutLink();
      for (const length of [10, 20]) client.write(length);
      await simulation.wire.advance(100);
      t.same([client.calledBack, client.connection.writableLength], [0, 0]);
      restore();
      await finish(pair);
      t.equal(client.connection.stats().rdma.socketBytesOut, 0, 'a slow path is not a busy peer');
    },
  );

  t.test(`${profile}: writes to a busy peer go to the socket, and later ones to the queue pair again`, async (t) => {
    const pair = await connectedPair({ profile });
    const { simulation, client, server } = pair;
    const bySocket = () => client.connection.stats().rdma.socketBytesOut;
    const thaw = server.host.freeze();
    for (const length of [100_000, 10]) client.write(length);
    await simulation.wire.advance(100);
    t.same([client.calledBack, bySocket() > 90_000], [client.written, true]);
    client.write(4 * MIB);
    await simulation.wire.advance(100);
    t.equal(client.pendingWrites, 1, 'beyond what the kernel takes is back-pressure');
    thaw();
    await simulation.wire.settle();
    t.same([server.read, bySocket() < MIB], [client.written, true]);
    await finish(pair);
  });

  t.test(`${profile}: a write hears that a busy peer is back before it goes to the socket`, async (t) => {
    const pair = await connectedPair({ profile });
    const { simulation, client, server } = pair;
    const bySocket = () => client.connection.stats().rdma.socketBytesOut;
    const thawServer = server.host.freeze();
    client.write(100_000);
    await simulation.wire.advance(100);
    const whileBusy = bySocket();
    t.ok(whileBusy > 0);
    const thawClient = client.host.freeze();
    thawServer();
    await simulation.wire.advance(100);
    client.write(100_000);
    thawClient();
    await finish(pair);
    t.equal(bySocket(), whileBusy);
  });

  for (const [way, leave] of Object.entries({
    'destroy()': ({ connection }) => connection.destroy(),
    'end() and a kill': ({ connection, host }) => once(connection.end(), 'finish').then(() => host.kill()),
    'a kill': ({ host }) => host.kill(),
  })) {
    for (const length of [10, 250_000]) {
      t.test(`${profile}: ${length} bytes to a busy peer outlive ${way}, with a clean end`, async (t) => {
        const { simulation, client, server } = await connectedPair({ profile });
        const thaw = server.host.freeze();
        client.write(length);
        await simulation.wire.advance(100);
        await simulation.until(Promise.resolve(leave(client)));
        await simulation.wire.advance(10_000);
        thaw();
        await simulation.finish([server]);
        t.same([client.calledBack, server.read, server.sawEnd, server.error], [length, length, true, undefined]);
        await simulation.close();
      });
    }
  }

  t.test(`${profile}: bytes that a destroyed connection could not deliver make it no clean end`, async (t) => {
    const { simulation, client, server } = await connectedPair({ profile });
    const restore = client.host.cutLink();
    client.connection.write('lost');
    client.connection.destroy();
    await simulation.wire.advance(8000);
    restore();
    await simulation.until(server.closed, 8000);
    t.same([server.sawEnd, server.error.code], [false, 'ECONNRESET']);
    await simulation.close();
  });
}

t.test('at the limit on pinned memory allocate gives an ordinary buffer, and counts it', async (t) => {
  const pair = await connectedPair({ profile: 'x722', lockLimit: 8 * MIB });
  const { transport } = pair.client;
  const sizes = Array.from({ length: 8 }, () => allocate(transport, MIB).length);
  t.same([sizes, transport.stats().rdma.allocateFallbacks], [Array(8).fill(MIB), 2]);
  pair.client.write(2 * MIB, true);
  await finish(pair);
  t.ok(pair.server.connection.stats().rdma.peakWindowBytes >= 256 * KIB);
});
