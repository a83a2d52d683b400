import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Registry } from 'prom-client';
import t from 'tap';
import { createTransport } from 'verbline';
import { createHeartbeats } from 'verbline/messenger';
import { registerMetrics } from 'verbline/metrics';
import { rxe } from '../lab/devices.js';
import { rdmaSetups } from '../scenarios/harness/scenario.js';
import { eventually } from '../wait.js';
import { testObserving } from './observing.js';

for (const setup of rdmaSetups) testObserving(t, setup);

t.test("only a look at a port's counters reads them on the thread", async (t) => {
  const reads = t.capture(fs, 'readFileSync', fs.readFileSync);
  syncBuiltinESMExports();
  const counted = () => reads().filter(({ args }) => String(args[0]).includes('counters/')).length;
  const front = await createTransport('async+rdma');
  const heartbeats = await createHeartbeats({ name: 'osd.0', front, bind: { front: { host: rxe.host } } });
  const peer = await createHeartbeats({ name: 'osd.1', front, bind: { front: { host: rxe.host } } });
  t.teardown(() => Promise.all([heartbeats.close(), peer.close()]).then(() => front.close()));
  heartbeats.watch('osd.1', peer.addresses);
  await eventually(() => heartbeats.status()[0].state === 'up');
  const registry = new Registry();
  registerMetrics(registry, { transports: [front] });
  t.match(
    await registry.metrics(),
    /^verbline_port_counter_total\{device="rxe0",port="1",counter="sent_pkts"\} [1-9]/m,
  );
  const { ports } = front.stats();
  t.equal(counted(), 0);
  t.ok(JSON.parse(JSON.stringify(ports))[0].counters.sent_pkts > 0 && counted() > 0);
});
