import t from 'tap';
import { connectedPair, KIB, MIB, Simulation } from './simulation.js';

const profile = 'connectx-roce';

/** The sizes of the SENDs that the host posts from now on. */
function watchSends(host) {
  const sizes = [];
  for (const device of host.devices) {
    const queueSend = device.queueSend.bind(device);
    device.queueSend = (...args) => {
      sizes.push(args[4]);
      queueSend(...args);
    };
  }
  return sizes;
}

/** The sizes of the receives that the host posts from now on. */
function watchReceives(host) {
  const sizes = [];
  for (const device of host.devices) {
    const queueReceive = device.queueReceive.bind(device);
    device.queueReceive = (...args) => {
      sizes.push(args[4]);
      queueReceive(...args);
    };
  }
  return sizes;
}

async function finish(simulation, ends) {
  await simulation.finish(ends);
  for (const end of ends) end.checkComplete();
  await simulation.close();
}

for (const [what, options, largest] of [
  ['by default', {}, 256 * KIB],
  ['under a lock limit of 8 MiB', { lockLimit: 8 * MIB }, 256 * KIB],
  ['under a lock limit of 2 MiB', { lockLimit: 2 * MIB }, 64 * KIB],
  ['with a window of 1 MiB', { settings: { ms_async_rdma_max_window: MIB } }, 64 * KIB],
  ["with Ceph's buffer size", { settings: { ms_async_rdma_buffer_size: 128 * KIB } }, 128 * KIB],
  ['with the default buffer size given', { settings: { ms_async_rdma_buffer_size: 64 * KIB } }, 64 * KIB],
]) {
  t.test(`a stream's SENDs grow to ${largest / KIB} KiB ${what}`, async (t) => {
    const { simulation, client, server } = await connectedPair({ profile, ...options });
    const sizes = watchSends(client.host);
    await simulation.until(client.pour(8, MIB));
    await finish(simulation, [client, server]);
    t.equal(Math.max(...sizes), largest);
  });
}

t.test('writes from allocate, which share no SEND, keep a window of many slots', async (t) => {
  const { simulation, client, server } = await connectedPair({ profile });
  const sizes = watchSends(client.host);
  await simulation.until(client.pour(8, MIB, true));
  await finish(simulation, [client, server]);
  t.equal(Math.max(...sizes), 64 * KIB);
});

t.test('a window too small for the largest slots still grows in number', async (t) => {
  const { simulation, client, server } = await connectedPair({ profile, settings: { ms_async_rdma_max_window: MIB } });
  await simulation.until(client.pour(16, MIB));
  t.ok(server.connection.stats().rdma.peakWindowBytes >= MIB);
  await finish(simulation, [client, server]);
});

t.test('two streams that share a lock limit of 8 MiB each get their share', async (t) => {
  const { simulation, nodes, client, server } = await connectedPair({ profile, lockLimit: 8 * MIB });
  const [second, secondServer] = await simulation.join(...nodes);
  await simulation.until(Promise.all([client, second].map((end) => end.pour(16, MIB))));
  for (const end of [server, secondServer]) t.ok(end.connection.stats().rdma.peakWindowBytes > MIB);
  await finish(simulation, [client, server, second, secondServer]);
});

t.test('a sender that has no memory to fill large slots is given many of the usual size', async (t) => {
  const simulation = new Simulation();
  const nodes = [await simulation.addNode({ profile, lockLimit: 2 * MIB }), await simulation.addNode({ profile })];
  const [client, server] = await simulation.join(...nodes);
  await simulation.until(client.pour(8, MIB));
  const sizes = watchReceives(server.host);
  await simulation.until(client.pour(8, MIB));
  t.equal(Math.max(...sizes), 64 * KIB);
  await finish(simulation, [client, server]);
});

t.test('writes from allocate get their many slots back after a copied burst', async (t) => {
  const { simulation, client, server } = await connectedPair({ profile });
  await simulation.until(client.pour(8, MIB));
  await simulation.until(client.pour(128, 64 * KIB, true));
  const sizes = watchReceives(server.host);
  await simulation.until(client.pour(128, 64 * KIB, true));
  t.equal(Math.max(...sizes), 64 * KIB);
  await finish(simulation, [client, server]);
});
