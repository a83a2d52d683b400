// A default asks for more than a card has, or needs a completion queue to grow, and fails with no hint why.
import t from 'tap';
import {
  alterDevices,
  clampDevices,
  closed,
  connectedPair,
  echo,
  KiB,
  leftSince,
  MiB,
  once,
  oneForEachDevice,
  patternAt,
  profiles,
  readPattern,
  resourceCounts,
  resourcesOf,
  roundTrip,
  scenario,
  serve,
  times,
  transportFor,
  whole,
} from './harness/scenario.js';

/** Around each inline limit, with the header's 8 bytes, and beyond. */
const sizes = [1, 40, 41, 72, 73, 120, 121, 212, 213, 1000, 70_000, MiB + 1];

async function echoEachSize(t, transport, host) {
  const connection = await transport.connect((await serve(transport, host, echo)).at);
  for (const size of sizes) t.equal(await roundTrip(connection, size), size);
  return connection.stats().rdma;
}

scenario(
  t,
  'an inline size that the device refuses is lowered, with notice',
  async (t, setup) => {
    const transport = await transportFor(t, setup, { ms_async_rdma_max_inline: 220 });
    t.ok((await echoEachSize(t, transport, setup.host)).inlineSends > 0);
    const message = 'ms_async_rdma_max_inline = 220 is more than siw0 allows, so 80 is used';
    t.match(transport.warnings, [{ code: 'VERBLINE_SETTING_LOWERED', message }]);
  },
  oneForEachDevice.filter(({ device }) => device === 'siw0'),
);

for (const [name, profile] of Object.entries(profiles)) {
  scenario(t, `the defaults fit the ${name} limits by themselves`, async (t, setup) => {
    clampDevices(profile);
    t.teardown(() => alterDevices());
    const transport = await transportFor(t, setup);
    const { inlineSends } = await echoEachSize(t, transport, setup.host);
    t.same([inlineSends > 0, transport.warnings], [profile.inline > 0, []]);
  });
}

scenario(t, 'connections with over 4096 slots fill their queues and close at once', async (t, setup) => {
  // With small SENDs a window fills the whole depth.
  const transport = await transportFor(t, setup, { ms_async_rdma_buffer_size: 4 * KiB });
  const listener = await serve(transport, setup.host);
  const before = resourceCounts();
  const ends = [];
  for (let count = 0; count < 40; count++) ends.push(...(await connectedPair(transport, listener)));
  const queues = resourcesOf(process.pid, 'cq').map(({ cqe }) => cqe);
  t.ok(queues.reduce((sum, entries) => sum + entries) >= ends.length * 128, `room for every completion: ${queues}`);

  const fill = async (connection) => {
    connection.write(patternAt(0, 900 * KiB));
    while (connection.bytesRead < 900 * KiB) await once(connection, 'data');
  };
  const outcomes = Promise.all(ends.map(readPattern));
  await Promise.all(ends.map(fill));
  const slots = ends.reduce((sum, end) => sum + end.stats().rdma.peakWindowBytes / (4 * KiB), 0);
  t.ok(slots > 4096, `${slots} receives were posted`);
  await Promise.all(ends.map((end) => closed(end.end())));
  t.same(
    await outcomes,
    times(ends.length, () => whole(900 * KiB)),
  );
  t.same(await leftSince(before), {});
});
