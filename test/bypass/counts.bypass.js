// What each message costs through the real addon, in counts that do not vary with load. Both ends are in this process.
import { once } from 'node:events';
import { promiseHooks } from 'node:v8';
import t from 'tap';
import { allocate, createTransport } from 'verbline';
import { loadAddon } from '../../native/index.cjs';
import { bypassSetup } from './bypass.mjs';
import { deviceCounts } from './counts.mjs';

const ROUND_TRIPS = 2000;
const MiB = 2 ** 20;

const seen = { addonCalls: 0, buffers: 0, clockReads: 0, promises: 0 };

function count(what, owner, names) {
  for (const name of names) {
    const original = owner[name].bind(owner);
    owner[name] = (...args) => {
      seen[what]++;
      return original(...args);
    };
  }
}

count('addonCalls', loadAddon(), Object.keys(loadAddon()));
count('buffers', Buffer, ['alloc', 'allocUnsafe', 'allocUnsafeSlow', 'concat']);
count('clockReads', performance, ['now']);
promiseHooks.onInit(() => seen.promises++);

/** Gives each count for one message, after the windows have grown. */
async function costOfMessage(t, { size, reusesBuffers, roundTrips = ROUND_TRIPS }) {
  const transport = await createTransport(bypassSetup.type);
  t.teardown(() => transport.close());
  const message = reusesBuffers ? allocate(transport, size) : Buffer.alloc(size);
  let [left, done] = [0, () => {}];
  const answerer = (connection) => {
    let received = 0;
    return (length) => {
      received += length;
      if (received < size) return;
      received = 0;
      if (--left > 0) connection().write(message);
      else done();
    };
  };
  const onread = (connection) => ({ buffer: allocate(transport, size), callback: answerer(connection) });
  const listener = await transport.listen({
    host: bypassSetup.host,
    onread: reusesBuffers ? (connection) => onread(() => connection) : undefined,
  });
  const [client, [server]] = await Promise.all([
    transport.connect(listener.addresses(), { onread: reusesBuffers ? onread(() => client) : undefined }),
    once(listener, 'connection'),
  ]);
  for (const connection of reusesBuffers ? [] : [client, server]) {
    const answer = answerer(() => connection);
    connection.on('data', (chunk) => answer(chunk.length));
  }
  const copiedBytesOut = () => client.stats().rdma.copiedBytesOut + server.stats().rdma.copiedBytesOut;
  const totals = () => ({ ...seen, ...deviceCounts(), copiedBytesOut: copiedBytesOut() });
  const run = () =>
    new Promise((resolve) => {
      [left, done] = [2 * roundTrips, resolve];
      client.write(message);
    });
  await run();
  const before = totals();
  await run();
  const after = totals();
  t.equal(after.openRemoteRegions, 1, 'only the byte that probes read is open to remote access');
  return Object.fromEntries(Object.keys(after).map((key) => [key, (after[key] - before[key]) / (2 * roundTrips)]));
}

function atMost(t, cost, bounds) {
  for (const [key, bound] of Object.entries(bounds)) t.ok(cost[key] <= bound, `${cost[key]} ${key}, at most ${bound}`);
}

t.test('a small message makes its chunk and one SEND, and no promise', async (t) => {
  const cost = await costOfMessage(t, { size: 64 });
  t.equal(cost.sends, 1);
  // The poller reads the clock once a turn, which has from 4 to 32 messages.
  atMost(t, cost, { buffers: 1.01, promises: 0.02, clockReads: 0.3, addonCalls: 2.5, doorbells: 1, registrations: 0 });
});

t.test('with onread it makes no buffer', async (t) => {
  atMost(t, await costOfMessage(t, { size: 64, reusesBuffers: true }), { buffers: 0.01, promises: 0.02 });
});

t.test('with onread and allocate, a large one is not allocated, registered or copied to be sent', async (t) => {
  const cost = await costOfMessage(t, { size: MiB, reusesBuffers: true, roundTrips: 200 });
  atMost(t, cost, { buffers: 0.05, copiedBytesOut: 0, registrations: 0.05 });
});

t.test('from ordinary memory, a large one is not registered', async (t) => {
  const cost = await costOfMessage(t, { size: MiB, roundTrips: 200 });
  t.equal(cost.copiedBytesOut, MiB);
  atMost(t, cost, { registrations: 0.05 });
});
