// Ceph's wire on the strict model of InfiniBand, which the lab lacks, against a stand-in that can misbehave.
import { once } from 'node:events';
import { createServer } from 'node:net';
import t from 'tap';
import { openBackend } from 'verbline/core';
import { backendOn, Wire } from '../model/index.js';
import { RawEnd } from '../model/raw-end.js';
import { eventually } from '../wait.js';

const RECORD = /^([\da-f]{4}):([\da-f]{8}):([\da-f]{8}):([\da-f]{8}):([\da-f]{32})\0$/;
const hex = (value, digits = 8) => value.toString(16).padStart(digits, '0');

async function fixture(t, settings = {}) {
  const wire = new Wire({ clock: 'real' });
  const [near, far] = [0, 1].map(() => wire.addHost({ profile: 'connectx-ib' }));
  const transport = await openBackend(backendOn(near), { ms_async_rdma_wire: 'ceph', ...settings });
  const server = createServer((socket) => socket.on('error', () => {})).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = new AbortController();
  const dialled = transport.connect({ port: server.address().port, signal: stop.signal });
  const [socket] = await once(server, 'connection');
  const nextRecord = async () => RECORD.exec((await once(socket, 'data'))[0].toString());
  const first = await nextRecord();
  t.teardown(() => {
    socket.destroy();
    server.close();
    return transport.close();
  });
  const leftOpen = async () => {
    await wire.settle();
    // An idle device stays open for a moment, and closes only once nothing is left on it.
    await eventually(() => near.live().devices === 0, 'the device closes');
    return Object.entries(near.live()).filter(([, count]) => count > 0);
  };

  async function answer() {
    const ceph = new RawEnd(far, { depth: 16, cqEntries: 32 });
    const [lid, qpNumber, psn] = first.slice(1, 4).map((field) => Number.parseInt(field, 16));
    // Ceph always sends a global routing header.
    const global = { gid: Buffer.from(first[5], 'hex'), sourceGidIndex: 0, hopLimit: 6, trafficClass: 0, flowLabel: 0 };
    const path = { port: 1, lid, serviceLevel: 0, global };
    const receiving = { path, mtu: 1024, remoteQpNumber: qpNumber, receivePsn: psn, readsServed: 1, minRnrTimer: 18 };
    ceph.qp.modify({ state: 'rtr', ...receiving });
    ceph.qp.modify({ state: 'rts', sendPsn: 7, readsIssued: 1, ackTimeout: 18, retryCount: 7, rnrRetry: 7 });
    ceph.receive(0, 1);
    const gid = far.provider.gid(far.profile.device, 1, 0).raw.toString('hex');
    socket.write(`${hex(far.lid, 4)}:${hex(ceph.qp.number)}:${hex(7)}:${first[2]}:${gid}\0`);
    const [second, connection] = await Promise.all([nextRecord(), dialled]);
    const send = async (text) => {
      ceph.send(text);
      await wire.settle();
      ceph.poll();
    };
    return { ceph, second, connection, send };
  }
  return { wire, near, transport, port: server.address().port, socket, first, dialled, stop, answer, leftOpen };
}

await t.test('the records are as Ceph wants them, and an empty SEND follows the last bytes', async (t) => {
  const { wire, first, answer, leftOpen } = await fixture(t);
  const { ceph, second, connection } = await answer();
  t.equal(first[4], hex(0));
  t.strictSame(second.slice(1), first.slice(1).with(3, hex(ceph.qp.number)));
  connection.write(Buffer.alloc(0));
  await once(connection.resume().end('last words'), 'close');
  await wire.settle();
  t.equal(ceph.device.poll(0), 2, 'an empty write is not sent');
  t.strictSame([ceph.device.completions[3], ceph.device.completions[7]], [10, 0]);
  t.equal(ceph.pool.bytes.toString('latin1', 0, 10), 'last words');
  t.strictSame(await leftOpen(), []);
});

for (const way of ['an empty SEND', 'the end of its socket']) {
  await t.test(`what came before ${way} is read, even late, and then there is a reset`, async (t) => {
    const { socket, answer, leftOpen } = await fixture(t);
    const { connection, send } = await answer();
    for (const text of ['one ', 'two']) await send(text);
    const released = once(socket, 'close');
    if (way === 'an empty SEND') await send('');
    else socket.end();
    await released;
    let heard = '';
    connection.on('data', (chunk) => {
      heard += chunk;
    });
    const [error] = await once(connection, 'error');
    t.strictSame([heard, error.code], ['one two', 'ECONNRESET']);
    t.strictSame(await leftOpen(), []);
  });
}

await t.test('a program that does not read holds receives back, and reading gives them again', async (t) => {
  const { wire, answer } = await fixture(t, { ms_async_rdma_allowance: 1 });
  const { connection, send } = await answer();
  const chunks = connection.readableHighWaterMark / 2048 + 3;
  for (let sent = 0; sent < chunks; sent++) await send('x'.repeat(2048));
  const posted = () => connection.stats().rdma.windowBytes / (128 * 1024);
  t.equal(posted(), 13);
  connection.resume();
  await wire.settle();
  t.strictSame([posted(), connection.bytesRead], [16, chunks * 2048]);
  connection.destroy();
});

for (const [name, spoil, expected] of [
  ["Ceph's banner", ({ socket }) => socket.write('ceph v2\n'), { code: 'ERR_VERBLINE_TYPE_MISMATCH', message: /TCP/ }],
  [
    'other text',
    ({ socket }) => socket.write('SSH-\x1b'),
    { code: 'ERR_VERBLINE_TYPE_MISMATCH', message: 'SSH-\\x1b' },
  ],
  ['half a record', ({ socket }) => socket.end('0001:0000'), { code: 'ECONNRESET' }],
  ['an abort', ({ stop }) => stop.abort(), { name: 'AbortError' }],
]) {
  await t.test(`a dial that meets ${name} fails, and leaves nothing open`, async (t) => {
    const parts = await fixture(t);
    spoil(parts);
    await t.rejects(parts.dialled, expected);
    t.strictSame(await parts.leftOpen(), []);
  });
}

await t.test('a global routing header is used even within a subnet, as Ceph does', async (t) => {
  const { near, answer } = await fixture(t);
  const { connection } = await answer();
  const [qp] = [...near.devices][0].queuePairs;
  t.match(qp.attributes, { mtu: 1024, path: { global: { sourceGidIndex: 0 } } });
  connection.resetAndDestroy();
});

await t.test("the limits on connections and queues hold on Ceph's wire too", async (t) => {
  const settings = { ms_async_rdma_max_connections: 1, ms_async_rdma_receive_queue_len: 5 };
  const { transport, port, answer } = await fixture(t, settings);
  const { connection } = await answer();
  t.equal(connection.stats().rdma.windowBytes, 5 * 128 * 1024);
  await t.rejects(transport.connect({ port }), { code: 'ERR_VERBLINE_CONNECTION_LIMIT' });
  connection.resetAndDestroy();
});

await t.test("an MTU ceiling below Ceph's fixed one is refused", async (t) => {
  const { socket, first, dialled, leftOpen } = await fixture(t, { ms_async_rdma_mtu: 512 });
  socket.write(first[0]);
  await t.rejects(dialled, { message: /MTU of 1024 .* only 512/, hint: /ms_async_rdma_mtu/ });
  t.strictSame(await leftOpen(), []);
});

await t.test('a pending write keeps the process alive, even after unref()', async (t) => {
  const { wire, near, answer } = await fixture(t);
  const { connection } = await answer();
  connection.unref();
  t.notOk(near.keepsProcessAlive);
  near.cutLink();
  connection.write(Buffer.alloc(1024 * 1024));
  await wire.settle();
  t.ok(near.keepsProcessAlive);
  connection.resetAndDestroy();
});
