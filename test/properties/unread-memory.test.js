// The allowance counts bytes, so the memory behind unread bytes must stay near their number, whatever their sizes.
import t from 'tap';
import { connectedPair, KIB } from './simulation.js';

const PAGE = 4096;

/** Writes each length by itself to a paused reader, and gives the buffers in which they waited. */
async function buffersHeld(lengths, settings) {
  const { simulation, client, server } = await connectedPair({ profile: 'x722', settings });
  const buffers = new Set();
  server.connection.on('data', (chunk) => buffers.add(chunk.buffer)).pause();
  for (const length of [64 * KIB, ...lengths]) {
    client.write(length);
    await simulation.wire.settle();
  }
  await simulation.finish([client, server]);
  server.checkAlways();
  server.checkComplete();
  await simulation.close();
  return [...buffers];
}

t.test('tiny advertisements do not keep a page each', async (t) => {
  const buffers = await buffersHeld(Array(500).fill(1), { ms_async_rdma_zero_copy_threshold: 1 });
  t.ok(buffers.length < 10, `${buffers.length} buffers`);
});

t.test('a byte between two larger messages does not keep a whole pack', async (t) => {
  const lengths = Array.from({ length: 500 }, (_, index) => (index % 2 ? 1 : PAGE));
  const held = (await buffersHeld(lengths)).reduce((total, { byteLength }) => total + byteLength, 0);
  t.ok(held < 2 * 250 * PAGE, `${held} bytes of memory for ${250 * PAGE} unread`);
});

t.test('the keepalives of idle connections do not keep spare memory', async (t) => {
  const settings = { ms_async_rdma_zero_copy_threshold: 64 * KIB };
  const { simulation, nodes, client, server } = await connectedPair({ profile: 'x722', settings });
  await simulation.wire.advance(5000);
  // Its probes fall between those of the first.
  const later = await simulation.join(...nodes);
  client.write(64 * KIB);
  await simulation.wire.advance(9000);
  t.equal(server.host.counts.trims, 0, 'it is kept through a pause');
  await simulation.wire.advance(2000);
  t.equal(server.host.counts.trims, 1);
  await simulation.finish([client, server, ...later]);
  await simulation.close();
});
