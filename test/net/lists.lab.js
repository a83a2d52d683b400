// A list dials a port plus an offset, and then the port itself. Neither may end at a service that was not meant.
import { text } from 'node:stream/consumers';
import t from 'tap';
import { createTransport } from 'verbline';
import { rdmaSetups, rxe } from '../lab/devices.js';

async function open(t, type, settings) {
  const transport = await createTransport(type, settings, { onWarning() {} });
  t.teardown(() => transport.close());
  return transport;
}

async function answer(transport, where, name) {
  const listener = await transport.listen(where);
  listener.on('connection', (connection) =>
    connection
      .on('error', () => {})
      .resume()
      .end(name),
  );
}

for (const { name, type, settings, host } of rdmaSetups) {
  await t.test(`${name}: a list passes over a neighbour, and takes a list`, async (t) => {
    const list = await open(t, `${type},async+posix`, settings);
    const neighbour = { host, port: type === 'async+rdma' ? 7001 : 7002 };
    await answer(await open(t, 'async+posix'), { host, port: 7000 }, 'meant');
    await answer(await open(t, type, settings), neighbour, 'neighbour');
    t.equal(await text(await list.connect({ host, port: 7000 })), 'meant');
    t.equal(await text(await list.connect({ type, ...neighbour })), 'neighbour', 'unless it is named');
    await answer(list, { host, port: 7010 }, 'list');
    const connection = await list.connect({ host, port: 7010 });
    t.strictSame([connection.type, await text(connection)], [type, 'list']);
  });
}

t.test("a list that falls back to RDMA's set-up port reads none of its bytes", async (t) => {
  const where = { host: rxe.host, port: 7020 };
  await answer(await open(t, 'async+rdma'), where, 'rdma');
  const connection = await (await open(t, 'async+rdma,async+posix')).connect(where);
  await t.rejects(text(connection.end('GET / HTTP/1.1\r\nHost: store\r\n\r\n')), { code: 'ECONNRESET' });
  t.equal(connection.bytesRead, 0);
});
