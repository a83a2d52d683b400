// Each connection, or each attempt that fails, leaves a little behind, until the daemon dies of it.
import t from 'tap';
import { liveBytes } from './harness/heap.js';
import {
  closed,
  echo,
  failureOf,
  isFull,
  KiB,
  leftSince,
  MiB,
  patternAt,
  resourceCounts,
  roundTrip,
  scenario,
  serve,
  times,
  transportFor,
  usualSetups,
} from './harness/scenario.js';

const AT_ONCE = 10;
const FAILED_DIALS = isFull ? 1000 : 100;
/** Half of one pointer for each cycle of a full run, and one small object for each of a short one. */
const MOST_GROWTH = 32 * KiB;

const endings = [
  (connection) => connection.end(),
  (connection) => connection.destroy(),
  // A reset destroys the queue pair with sends in flight, and does not notify the peer.
  (connection) => connection.end(patternAt(0, 20_000)).resetAndDestroy(),
];

async function runCycles(t, setup) {
  const [warm, all] = isFull ? [2000, 10_000] : [1000, 2000];
  const transport = await transportFor(t, setup);
  const { at } = await serve(transport, setup.host, echo);
  // This keeps the device open, whose closing would free any leak.
  await transport.connect(at);
  const before = resourceCounts();
  let cycles = 0;
  const cycleUntil = async (total) => {
    while (cycles < total) {
      const cycle = cycles++;
      const connection = await transport.connect(at);
      await roundTrip(connection, cycle % 100 === 0 ? MiB : [100, 5000][cycle % 2]);
      await closed(endings[cycle % 3](connection));
    }
  };
  const memory = [];
  for (const total of [warm, all]) {
    await Promise.all(times(AT_ONCE, () => cycleUntil(total)));
    t.same(await leftSince(before), {}, `after ${total}`);
    memory.push(await liveBytes());
  }
  t.ok(memory[1] - memory[0] < MOST_GROWTH, `the heap grew by ${memory[1] - memory[0]} bytes in ${all - warm} cycles`);
  t.match(transport.stats(), { dialled: all + 1, connections: 2 });
}

scenario(t, 'cycles of connect, transfer and close or reset leave everything flat', runCycles, usualSetups);

scenario(t, 'dials to an address with no device, and to a closed port, leave nothing', async (t, setup) => {
  const transport = await transportFor(t, setup);
  const gone = await serve(transport, setup.host);
  await gone.close();
  const before = resourceCounts();
  const targets = { ERR_VERBLINE_NO_DEVICE: { ...gone.at, host: '127.0.0.1' }, ECONNREFUSED: gone.at };
  for (const [expected, at] of Object.entries(targets)) {
    const codes = new Set();
    for (let count = 0; count < FAILED_DIALS; count++) codes.add((await failureOf(transport.connect(at)))?.code);
    t.same([...codes], [expected]);
  }
  t.same(await leftSince(before), {});
});
