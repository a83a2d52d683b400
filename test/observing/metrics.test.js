import { AggregatorRegistry, Registry } from 'prom-client';
import t from 'tap';
import { createTransport } from 'verbline';
import { createMessenger } from 'verbline/messenger';
import { registerMetrics } from 'verbline/metrics';
import { bin, start } from '../cli/processes.js';

const samplesIn = (text) =>
  Object.fromEntries([...text.matchAll(/^verbline_(\S+) (\S+)$/gm)].map(([, key, n]) => [key, +n]));

t.test('a registry gets the figures of transports and messengers, anew at each scrape', async (t) => {
  const [registry, transport, messengers] = [new Registry(), await createTransport(), new Set()];
  const remove = registerMetrics(registry, { transports: [transport, transport], messengers });
  const scrape = async () => samplesIn(await registry.metrics());
  t.strictSame(
    Object.keys(await scrape()).filter((key) => /messenger|rdma/.test(key)),
    [],
    'what nothing reports is left out',
  );

  const server = await createMessenger(transport, { name: 'osd.0', policy: 'stateful_server' });
  const client = await createMessenger(transport, { name: 'client.1', policy: 'lossless_client' });
  t.teardown(() => Promise.all([client.close(), server.close()]).then(() => transport.close()));
  messengers.add(server).add(client);
  server.handle(0x1000, () => ({ data: 'ok' }));
  const session = client.connect(await server.bind());
  await session.request({ type: 0x1000, data: Buffer.alloc(1000) });
  session.disconnect();
  await session.request({ type: 0x1000 });

  const ofClient = '{name="client.1",type="async+posix"}';
  const stats = client.stats();
  t.ok(stats.messagesSent >= 2 && stats.bytesSent >= 1000);
  for (const _scrape of [1, 2]) {
    t.hasStrict(await scrape(), {
      'listeners{type="async+posix"}': 1,
      'dialled_total{type="async+posix"}': 2,
      [`messenger_open_sessions${ofClient}`]: 1,
      [`messenger_reconnects_total${ofClient}`]: 1,
      [`messenger_sent_total${ofClient}`]: stats.messagesSent,
      [`messenger_sent_bytes_total${ofClient}`]: stats.bytesSent,
      'messenger_sessions{name="osd.0",type="async+posix"}': 1,
    });
  }
  remove();
  t.strictSame(registry.getMetricsAsArray(), []);
});

t.test("a port is counted once for a cluster's workers, in bytes too, and apart from its gauges", async (t) => {
  const ports = [{ device: 'bnxt_re0', port: 1, counters: { port_xmit_data: 1000, active_qps: 3 } }];
  const [registry, stats] = [new Registry(), () => ({ type: 'async+rdma', listeners: 1, ports })];
  registerMetrics(registry, { transports: [{ stats }] });
  const joined = AggregatorRegistry.aggregate(Array(4).fill(await registry.getMetricsAsJSON()));
  t.strictSame(samplesIn(await joined.metrics()), {
    'listeners{type="async+rdma"}': 4,
    'port_sent_bytes_total{device="bnxt_re0",port="1"}': 4000,
    'port_counter_total{device="bnxt_re0",port="1",counter="port_xmit_data"}': 1000,
    'port_gauge{device="bnxt_re0",port="1",counter="active_qps"}': 3,
  });
});

t.test('bad arguments are named at once', async (t) => {
  t.throws(() => registerMetrics({ transports: [] }), /registry must be/);
  t.throws(() => registerMetrics(new Registry(), { transports: [createTransport()] }), /transports must be/);
  t.throws(() => registerMetrics(new Registry(), []), /sources must be/);
  t.throws(() => registerMetrics(new Registry(), { messengers: {} }), /messengers must be/);
});

t.test("load --metrics serves its clients' figures", async (t) => {
  const args = ['--daemons=2', '--processes=1', '--clients=1', '--iodepth=1', '--runtime=600', '--interval=50ms'];
  const running = start(process.execPath, [bin, 'load', '--json', '--metrics=127.0.0.1:0', ...args]);
  t.teardown(() => running.stop('SIGKILL'));
  const [, url] = await running.said(/"metrics":"(.*?)"/);
  const samples = samplesIn(await (await fetch(url)).text());
  t.equal(samples['messenger_open_sessions{name="client.0",type="async+posix"}'], 2);
  t.match(await running.stop('SIGINT'), { status: 0 });
});
