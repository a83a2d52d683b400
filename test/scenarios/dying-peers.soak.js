// Queue pairs are destroyed with sends in flight, and those buffers never return to the pool.
import t from 'tap';
import { allocate } from 'verbline';
import {
  echo,
  eventually,
  isFull,
  leftSince,
  MiB,
  patternAt,
  readPattern,
  resourceCounts,
  roundTrip,
  scenario,
  serve,
  startPeer,
  transportFor,
  writePattern,
} from './harness/scenario.js';

const DEATHS = isFull ? 200 : 40;
/** Starting Node costs far more than a connection, so by default one kill cuts many. */
const EACH_KILL = isFull ? 1 : 20;

async function floodAndRead({ transport, host }) {
  const flood = (connection) => {
    connection.on('error', () => {});
    connection.once('data', ({ length }) => writePattern(connection, 2 ** 50, length < MiB ? 3000 : MiB));
  };
  return (await serve(transport, host, flood)).at;
}

/** Keeps three writes pending until one fails, and counts how often each is called back. */
function keepWriting(connection, bytes, callbacks) {
  const writeOne = () => {
    const index = callbacks.push(0) - 1;
    connection.write(bytes, (error) => {
      callbacks[index]++;
      if (!error) setImmediate(writeOne);
    });
  };
  for (let count = 0; count < 3; count++) writeOne();
}

scenario(t, `${DEATHS} deaths amid small and ${DEATHS} amid direct writes leak nothing`, async (t, setup) => {
  const transport = await transportFor(t, setup);
  const own = await serve(transport, setup.host, echo);
  // This keeps the device open, whose closing would free any leak.
  const survivor = await transport.connect(own.at);
  await (await startPeer(t)).run(() => process.exit()).catch(() => {});
  const writes = [patternAt(0, 3000), allocate(transport, MiB).fill(patternAt(0, MiB))];
  const before = resourceCounts();

  const [callbacks, outcomes] = [[], []];
  for (let deaths = 0; deaths < DEATHS; deaths += EACH_KILL) {
    const victim = await startPeer(t, setup);
    const at = await victim.run(floodAndRead);
    const connections = [];
    for (let count = 0; count < writes.length * EACH_KILL; count++) connections.push(await transport.connect(at));
    const reading = Promise.all(connections.map(readPattern));
    for (const [index, connection] of connections.entries()) keepWriting(connection, writes[index % 2], callbacks);
    await eventually(() => connections.every(({ bytesRead }) => bytesRead > 0));
    victim.kill('SIGKILL');
    outcomes.push(...(await reading));
  }

  const isAsOnTcp = ({ intact, ended, code = 'EPIPE' }) => intact && code === (ended ? 'EPIPE' : 'ECONNRESET');
  t.ok(outcomes.every(isAsOnTcp), 'each reader had a prefix, and then the end or a reset');
  t.same(await leftSince(before), {});
  t.same([...new Set(callbacks)], [1], `each of ${callbacks.length} writes was called back once`);
  t.ok(transport.stats().rdma.zeroCopyBytesOut > 0, 'the large writes were not copied');
  t.equal(await roundTrip(survivor, 2 * MiB), 2 * MiB);
});
