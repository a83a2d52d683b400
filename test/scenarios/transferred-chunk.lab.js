// A program moves each chunk to a worker thread, which works on TCP, and on RDMA throws or copies.
import t from 'tap';
import { connectedPair, KiB, oneForEachDevice, patternAt, scenario, serve, transportFor } from './harness/scenario.js';

scenario(
  t,
  'chunks from 4 KiB to under 128 KiB can be transferred',
  async (t, setup) => {
    const transport = await transportFor(t, setup);
    const [writer, reader] = await connectedPair(transport, await serve(transport, setup.host));
    const sizes = [];
    const moved = [];
    let onChunk;
    reader.on('data', (chunk) => {
      const { buffer, byteOffset, length } = chunk;
      if (length < 4 * KiB) return onChunk(length);
      const copy = Buffer.from(chunk);
      const arrived = Buffer.from(structuredClone(buffer, { transfer: [buffer] }), byteOffset, length);
      sizes.push(length);
      moved.push(buffer.byteLength === 0 && arrived.equals(copy));
      onChunk(length);
    });
    // The window grows with use, and the chunks with it.
    for (let round = 0; round < 60; round++) {
      let left = [5, 20, 64, 127][round % 4] * KiB;
      await new Promise((resolve) => {
        onChunk = (length) => {
          left -= length;
          if (left === 0) resolve();
        };
        writer.write(patternAt(round, left));
      });
    }
    t.same([...new Set(moved)], [true], 'each left this thread whole, without a copy');
    t.ok(Math.max(...sizes) > 16 * KiB, `the largest had ${Math.max(...sizes)} bytes`);
    for (const end of [writer, reader]) end.destroy();
  },
  oneForEachDevice,
);
