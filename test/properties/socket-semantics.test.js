// Semantics of a net.Socket that show only in corners. Where TCP can be asked the same question, it is.
import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import t from 'tap';
import { openBackend } from 'verbline/core';
import { posix } from '../../packages/posix/dist/index.js';
import { modelBackend } from '../model/index.js';
import { connectedPair, MIB } from './simulation.js';

const backends = {
  tcp: () => posix,
  x722: () => modelBackend('x722'),
  'connectx-ib': () => modelBackend('connectx-ib'),
};

function ignore() {}

for (const [name, backend] of Object.entries(backends)) {
  const open = async (t) => {
    const transport = await openBackend(backend(), {}, { onWarning: ignore });
    t.teardown(() => transport.close());
    return transport;
  };

  t.test(`${name}: events come in the async context of their own connect or listen`, async (t) => {
    const transport = await open(t);
    const storage = new AsyncLocalStorage();
    const inTurn = (names, action) => Promise.all(names.map((each) => storage.run(each, action, each)));
    const accepted = [];
    const listeners = await inTurn(['first', 'second'], () => transport.listen());
    for (const [index, listener] of listeners.entries()) {
      listener.on('connection', (connection) => {
        accepted[index] = storage.getStore();
        connection.on('error', ignore).pipe(connection);
      });
    }
    const dialers = [0, 1, 2, 3, 4, 5, 6, 7];
    const dialled = await inTurn(dialers, async (index) => {
      const connection = await transport.connect(listeners[index % 2].addresses());
      return new Promise((resolve) => connection.on('data', () => resolve(storage.getStore())).write('x'));
    });
    t.same(dialled, dialers);
    t.same(accepted, ['first', 'second']);
  });

  t.test(`${name}: a write cancelled by destroy() is no error of the connection`, async (t) => {
    const transport = await open(t);
    const listener = await transport.listen();
    const [client, [server]] = await Promise.all([
      transport.connect(listener.addresses()),
      once(listener, 'connection'),
    ]);
    server.on('error', ignore);
    client.write(Buffer.alloc(32 * MIB));
    t.same(await once(client.destroy(), 'close'), [false]);
    server.destroy();
  });

  t.test(
    `${name}: a peer that closes in the midst of a write resets it, though it read all that had come`,
    async (t) => {
      const transport = await open(t);
      const listener = await transport.listen();
      listener.on('connection', (server) => server.on('data', () => server.destroy()));
      const client = await transport.connect(listener.addresses());
      client.resume().write(Buffer.alloc(32 * MIB));
      const [{ code }] = await once(client, 'error');
      t.same([code, client.readableEnded], ['ECONNRESET', false]);
    },
  );
}

t.test('a pending write or end keeps the process alive, even after unref()', async (t) => {
  const { simulation, client, server } = await connectedPair({ profile: 'x722' });
  const { host, connection } = client;
  connection.unref();
  t.notOk(host.keepsProcessAlive, 'idle');
  server.connection.pause();
  client.write(8 * MIB);
  await simulation.wire.settle();
  connection.unref();
  t.ok(host.keepsProcessAlive, 'a write waits for the reader');
  server.connection.resume();
  await simulation.wire.settle();
  t.notOk(host.keepsProcessAlive, 'the write is done');
  const restore = host.cutLink();
  connection.end();
  await simulation.wire.settle();
  t.ok(host.keepsProcessAlive, 'the end is on its way');
  restore();
  await simulation.until(once(connection, 'finish'), 1000);
  t.notOk(host.keepsProcessAlive, 'finished');
  await simulation.finish([client, server]);
  await simulation.close();
});

t.test('one write to a peer that has closed does not cost the bytes that it left to be read', async (t) => {
  for (const writes of [1, 2]) {
    const { simulation, client, server } = await connectedPair({ profile: 'x722' });
    client.connection.pause();
    server.write(100_000);
    server.connection.destroySoon();
    await simulation.wire.settle();
    for (let count = 0; count < writes; count++) client.write(3);
    await simulation.wire.settle();
    t.equal(client.connection.destroyed, writes === 2, 'only the second write fails');
    client.connection.resume();
    await simulation.wire.settle();
    await simulation.finish([client, server]);
    client.checkAlways();
    if (writes === 1) t.same([client.read, client.sawEnd], [100_000, true]);
    t.equal(client.error?.code, writes === 2 ? 'EPIPE' : undefined, 'as on TCP');
    await simulation.close();
  }
});
