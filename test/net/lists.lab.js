import { text } from 'node:stream/consumers';
import t from 'tap';
import { createTransport } from 'verbline';
import { rdmaSetups, rxe, siw } from '../lab/devices.js';
import { testMoving } from './moving.js';

for (const setup of rdmaSetups) {
  const disable = async (_, dial) => (await dial()).on('error', () => {});
  testMoving(t, setup, { unable: { ms_async_rdma_max_connections: 1 }, disable });
}

async function open(t, type) {
  const transport = await createTransport(type, {}, { onWarning() {} });
  t.teardown(() => transport.close());
  return transport;
}

async function listen(transport) {
  const listener = await transport.listen({ host: '0.0.0.0' });
  return listener.on('connection', (connection) => connection.on('error', () => {}).end(connection.type)).address()
    .port;
}

t.test('each address gets the first member that both ends can use there, with or without TCP', async (t) => {
  for (const tcp of [',async+posix', '']) {
    const port = await listen(await open(t, `async+shm,async+rdma,async+iwarp${tcp}`));
    const typeAt = async (host, type) => text(await (await open(t, type + tcp)).connect({ host, port }));
    t.equal(await typeAt(rxe.host, 'async+iwarp,async+rdma'), 'async+rdma');
    t.equal(await typeAt(siw.host, 'async+rdma,async+iwarp'), 'async+iwarp');
    t.equal(await typeAt(rxe.host, 'async+shm,async+rdma'), 'async+shm');
    t.equal(await typeAt(rxe.host, 'async+rdma,async+shm'), 'async+rdma');
    t.equal(await typeAt('127.0.0.1', 'async+rdma,async+shm'), 'async+shm');
  }
});

t.test('a list that stays on TCP with a listener that has none reads no byte of it', async (t) => {
  const port = await listen(await open(t, 'async+rdma'));
  const connection = await (await open(t, 'async+rdma,async+posix')).connect({ host: rxe.host, port });
  await t.rejects(text(connection.end('GET / HTTP/1.1\r\nHost: store\r\n\r\n')), { code: 'ECONNRESET' });
  t.equal(connection.bytesRead, 0);
});
