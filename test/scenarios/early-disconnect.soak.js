// A disconnect overtakes the last data, or the second end to close fails, and a stream ends short or with an error.
import t from 'tap';
import {
  closed,
  connectedPair,
  isFull,
  MiB,
  once,
  patternAt,
  readPattern,
  scenario,
  serve,
  startPeer,
  transportFor,
  whole,
  write,
} from './harness/scenario.js';

const ROUNDS = isFull ? 500 : 24;
const distinct = (outcomes) => [...new Set(outcomes.map((one) => JSON.stringify(one)))].map((one) => JSON.parse(one));
const onlyWhole = (bytes) => distinct([whole(bytes)]);

/** Writes what the dialer asks for, and disconnects as soon as it may. */
async function writeAndLeave({ transport, host }) {
  const leave = async (connection) => {
    const [request] = await once(connection, 'data');
    const { bytes, size, how } = JSON.parse(request);
    for (let at = 0; at + size < bytes; at += size) connection.write(patternAt(at, size));
    const last = patternAt(bytes - size, size);
    if (how === 'destroy') await write(connection, last).then(() => connection.destroy());
    else connection.end(last, () => connection[how]());
  };
  return (await serve(transport, host, leave)).at;
}

scenario(t, 'a writer that ends at once loses nothing to a slow reader', async (t, setup) => {
  const at = await (await startPeer(t, setup)).run(writeAndLeave);
  const transport = await transportFor(t, setup);
  const outcomes = new Map([MiB, 10 * MiB].map((bytes) => [bytes, []]));
  for (let round = 0; round < ROUNDS; round++) {
    // The race is at the end of the stream, so by default only a few are long.
    const bytes = isFull || round % 25 === 0 ? 10 * MiB : MiB;
    const how = ['destroy', 'destroySoon', 'resetAndDestroy'][round % 3];
    const connection = await transport.connect({ ...at, allowHalfOpen: true });
    connection.write(JSON.stringify({ bytes, size: round % 4 === 0 ? MiB : MiB / 16, how }));
    connection.on('data', () => setImmediate(() => connection.resume()) && connection.pause());
    outcomes.get(bytes).push(await readPattern(connection.on('end', () => connection.destroy())));
  }
  for (const [bytes, all] of outcomes) if (all.length > 0) t.same(distinct(all), onlyWhole(bytes));
});

scenario(t, 'both ends close together', async (t, setup) => {
  const transport = await transportFor(t, setup);
  const listener = await serve(transport, setup.host);
  const outcomes = [];
  for (let round = 0; round < ROUNDS; round++) {
    const ends = await connectedPair(transport, listener);
    for (const end of round % 2 ? ends : ends.reverse()) end.end(patternAt(0, 10_000));
    outcomes.push(...(await Promise.all(ends.map(readPattern))));
  }
  t.same(distinct(outcomes), onlyWhole(10_000));
});

scenario(t, 'a stream that is cut is never a clean end', async (t, setup) => {
  const transport = await transportFor(t, setup);
  const listener = await serve(transport, setup.host);
  for (const size of [100, 100_000, 2 * MiB]) {
    const [writer, reader] = await connectedPair(transport, listener);
    await write(writer, patternAt(0, size));
    await closed(writer.resetAndDestroy());
    t.match(await readPattern(reader), { intact: true, ended: false, code: 'ECONNRESET' });
  }
});
