import t from 'tap';
import { openBackend } from 'verbline/core';
import { createHeartbeats } from 'verbline/messenger';
import { createMemoryBackend } from 'verbline/testing';
import { Watch } from '../../packages/messenger/dist/heartbeats/watch.js';
import { eventually, tapped, until } from './fixture.js';

// However slow the machine, a turn of the event loop counts as 30 ms at most. So this grace is 50 turns or more.
const timing = { osd_heartbeat_interval: 0.1, osd_heartbeat_grace: 1.5 };

/** Two daemons that watch each other. The back network has a port whose counters the test moves. */
async function twoDaemons(t, options) {
  const networks = { front: createMemoryBackend(), back: createMemoryBackend() };
  const [front, plain] = [await openBackend(networks.front), await openBackend(networks.back)];
  const counters = { port_rcv_packets: 10, port_rcv_errors: 1, port_xmit_discards: 4 };
  const stats = () => ({ ...plain.stats(), ports: [{ device: 'mlx5_0', port: 1, counters: { ...counters } }] });
  const back = { ...tapped(plain, () => {}), stats };
  const create = (name) => createHeartbeats({ name, front, back, ...timing, ms_close_timeout: 0.1, ...options });
  const [one, two] = [await create('osd.0'), await create('osd.1')];
  // Memory connections hold no handle, and the timer of heartbeats does not keep a process alive.
  const alive = setInterval(() => {}, 1000);
  t.teardown(() => Promise.all([one.close(), two.close()]).then(() => clearInterval(alive)));
  one.watch('osd.1', two.addresses);
  await eventually(() => one.status().every(({ state }) => state === 'up'));
  return { networks, counters, one, two };
}

t.test('a report names the peer, the network, the time and the counters that rose', async (t) => {
  const { networks, counters, one, two } = await twoDaemons(t);
  const resume = networks.back.stall();
  const stalledAt = new Date();
  counters.port_rcv_packets += 5;
  counters.port_rcv_errors += 42;
  const report = await until(one, 'down');
  t.has(report, { peer: 'osd.1', network: 'back', address: two.addresses.back });
  t.ok(report.since <= stalledAt);
  t.same(report.counters, [
    { device: 'mlx5_0', port: 1, counter: 'port_rcv_errors', rise: 42, isError: true },
    { device: 'mlx5_0', port: 1, counter: 'port_rcv_packets', rise: 5, isError: false },
  ]);
  t.match(report.message, /osd.1 has not answered on the back network .* mlx5_0\/1 port_rcv_errors \+42/);
  t.match(one.status(), [
    { network: 'front', state: 'up' },
    { network: 'back', state: 'down' },
  ]);
  t.ok(one.status()[1].missed > 0);
  resume();
  t.has(await until(one, 'up'), { peer: 'osd.1', network: 'back', since: report.since });
});

t.test('a peer that stops is reported within the grace of its last answer, and in its last tick', async (t) => {
  const [interval, grace, tick] = [6000, 20_000, 200];
  const silences = new Set();
  for (let stopsAt = 0; stopsAt < 5 * interval; stopsAt += tick) {
    let [now, answeredAt, reportedAt] = [0, 0, undefined];
    const request = () => {
      if (now > stopsAt) return new Promise(() => {});
      answeredAt = now;
      return Promise.resolve();
    };
    const session = { state: 'open', on: () => session, request };
    const report = () => {
      reportedAt = now;
    };
    const network = {
      name: 'front',
      messenger: { connect: () => session },
      interval,
      grace,
      readPorts: () => [],
      report,
    };
    const watch = new Watch(network, 'osd.1', 'an address');
    while (reportedAt === undefined && now < stopsAt + 2 * grace) {
      await Promise.resolve();
      now += tick;
      watch.tick(tick, tick);
    }
    silences.add(reportedAt - answeredAt);
  }
  t.same([...silences], [grace - tick]);
});

t.test('a stall of our own event loop is not blamed on the peers', async (t) => {
  const { one } = await twoDaemons(t);
  one.on('down', ({ message }) => t.fail(message));
  const before = one.status().map(({ answered }) => answered);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);
  await eventually(() => one.status().every(({ answered }, index) => answered > before[index] + 2));
  t.strictSame(
    one.status().map(({ state }) => state),
    ['up', 'up'],
  );
});

t.test('a cut is repaired without a report, and a peer that is gone is a warning if nobody listens', async (t) => {
  const warnings = [];
  const { networks, one, two } = await twoDaemons(t, { onWarning: (warning) => warnings.push(warning) });
  const { answered } = one.status()[0];
  networks.front.cut();
  await eventually(() => one.status()[0].answered > answered + 1);
  t.same(warnings, []);
  await two.close();
  await eventually(() => warnings.length === 2);
  t.match(warnings[0], { code: 'VERBLINE_PEER_SILENT', message: /ECONNREFUSED/ });
  one.unwatch('osd.1');
  t.same(one.status(), []);
});

t.test('a grace within the interval is refused', async (t) => {
  const front = await openBackend(createMemoryBackend());
  await t.rejects(createHeartbeats({ name: 'osd.0', front, osd_heartbeat_grace: 5 }), { code: 'ERR_VERBLINE_CONFIG' });
});
