// What cards do within libibverbs or sysfs, where the model does not reach. This namespace's sysfs is ours to write.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import t from 'tap';
import { createTransport } from 'verbline';
import { nativeProvider } from '../../packages/verbs/dist/index.js';
import { closed, echo, roundTrip, serve } from '../traffic.js';
import { bypassSetup } from './bypass.mjs';

const DEVICES = '/sys/class/infiniband';

function describe(t, folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
    writeFileSync(`${folder}/${name}`, `${text}\n`);
  }
  t.teardown(() => rmSync(folder, { recursive: true }));
}

async function connect(t) {
  const transport = await createTransport(bypassSetup.type);
  t.teardown(() => transport.close());
  return transport.connect((await serve(transport, bypassSetup.host, echo)).at);
}

for (const quirk of ['inline-refused', 'inline-lowered', 'grh-required']) {
  t.test(`${quirk}: messages of every small size pass`, async (t) => {
    process.env.BYPASS_QUIRK = quirk;
    t.teardown(() => delete process.env.BYPASS_QUIRK);
    const connection = await connect(t);
    for (let size = 1; size <= 200; size++) await roundTrip(connection, size);
    t.equal(connection.bytesRead, 20_100);
    await closed(connection.end());
  });
}

t.test("the card's driver decides what its queues are charged", async (t) => {
  describe(t, `${DEVICES}/bypass0/device`, { uevent: 'DRIVER=hfi1' });
  const connection = await connect(t);
  t.equal(connection.stats().rdma.queueBytes, 0);
  await closed(connection.end());
});

t.test('an InfiniBand device that this process cannot open is passed over', async (t) => {
  describe(t, `${DEVICES}/another0`, {
    node_type: '1: CA',
    'ports/1/link_layer': 'InfiniBand',
    'ports/1/state': '4: ACTIVE',
    'ports/1/gids/0': 'fe80:0000:0000:0000:0002:c903:0000:0002',
  });
  t.equal(nativeProvider().ports()[0].device, 'another0');
  const connection = await connect(t);
  t.equal(connection.stats().rdma.device, 'bypass0');
  await closed(connection.end());
});

t.test('an IPoIB interface gives its port and partition', async (t) => {
  const gid = 'fe:80:00:00:00:00:00:00:00:02:c9:03:00:00:00:01';
  describe(t, '/sys/class/net/lo', { address: `80:00:00:48:${gid}`, pkey: '0xffff' });
  const { portGid, pkey } = nativeProvider()
    .addresses()
    .find(({ netdev }) => netdev === 'lo');
  t.strictSame([portGid, pkey], [nativeProvider().gid('bypass0', 1, 0).raw, 0xffff]);
  t.strictSame(nativeProvider().pkeys('bypass0', 1), [0xffff]);
});

t.test('EFA is said to be unable to work, and not to be missing', async (t) => {
  renameSync(`${DEVICES}/bypass0`, '/sys/class/bypass0');
  t.teardown(() => renameSync('/sys/class/bypass0', `${DEVICES}/bypass0`));
  describe(t, `${DEVICES}/efa_0`, { node_type: '7: unspecified', 'device/uevent': 'DRIVER=efa' });
  await t.rejects(createTransport('async+rdma'), { message: /efa_0 \(driver efa\) has no reliable/, hint: /EFA/ });
});
