// The allowance counts bytes, so the memory behind unread bytes must stay near their number, whatever their sizes.
import t from 'tap';
import { connectedPair, KIB } from './simulation.js';

const PAGE = 4096;

/** Writes each length by itself to a paused reader, and gives the buffers in which they waited. */
async function buffersHeld(lengths) {
  const { simulation, client, server } = await connectedPair({ profile: 'x722' });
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

t.test('single bytes do not keep a buffer each', async (t) => {
  const buffers = await buffersHeld(Array(500).fill(1));
  t.ok(buffers.length < 10, `${buffers.length} buffers`);
});

t.test('a byte between two larger messages does not keep a buffer of its own', async (t) => {
  const lengths = Array.from({ length: 500 }, (_, index) => (index % 2 ? 1 : PAGE));
  const held = (await buffersHeld(lengths)).reduce((total, { byteLength }) => total + byteLength, 0);
  t.ok(held < 2 * 250 * PAGE, `${held} bytes of memory for ${250 * PAGE} unread`);
});
