// A monitor on RoCE aborts if it cannot reach the GID that a client sends. Whatever we are asked, it must live on.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import t from 'tap';
import { createTransport } from 'verbline';
import { createMessenger } from 'verbline/messenger';
import { rxe } from '../lab/devices.js';
import { cephOnRxe, startCluster } from './cluster.js';

const start = (t, more) =>
  startCluster(t, { host: rxe.host, auth: 'none', settings: { ms_type: 'async+rdma', ...cephOnRxe, ...more } });

async function answers(t, cluster, what, settings) {
  const client = await cluster.connect(t, settings, { onWarning() {} });
  t.equal(String((await client.command({ prefix: 'fsid' })).output).trim(), cluster.fsid, what);
  await client.close();
}

await t.test("with Ceph's default GID", async (t) => {
  const cluster = await start(t);
  const address = { host: rxe.host, port: cluster.ports[0] };
  await answers(t, cluster, 'with the same file');
  await answers(t, cluster, 'with settings that Ceph ignores', {
    ms_async_rdma_local_gid: `::ffff:${rxe.host}`,
    ms_async_rdma_roce_ver: 1,
  });

  const shared = readFileSync(cluster.conf, 'utf8');
  const ignored = ['verbline_ms_async_rdma_gid_idx', 'ms_public_async_rdma_gid_idx', 'ms-async-rdma-gid-idx'];
  const ours = [
    'verbline_ms_type = async+iwarp',
    'verbline_ms_async_rdma_cm = true',
    '[MON]',
    'ms_async_rdma_gid_idx = 1',
  ];
  writeFileSync(cluster.conf, `${shared}${[...ignored.map((key) => `${key} = 1`), ...ours].join('\n')}\n`);
  const env = { VERBLINE_MS_ASYNC_RDMA_GID_IDX: '1', VERBLINE_MS_ASYNC_RDMA_DEVICE_NAME: 'siw0' };
  const asked = await cluster.verbline(['command', 'fsid', '--timeout=20'], { env });
  t.match(asked, { status: 0, stdout: cluster.fsid }, "with keys that are for verbline's own connections");
  writeFileSync(cluster.conf, shared);

  const ownWire = await createTransport('async+rdma');
  await t.rejects(
    ownWire.connect({ ...address, timeout: 2000 }),
    { code: 'ETIMEDOUT' },
    "verbline's own handshake is no record of Ceph's",
  );
  await ownWire.close();
  const tcp = await createTransport();
  const messenger = await createMessenger(tcp, { name: 'client.test' });
  await t.rejects(messenger.connect(`${address.host}:${address.port}`).request({ type: 0x1000 }, { timeout: 2000 }), {
    code: 'ETIMEDOUT',
  });
  await messenger.close();
  await tcp.close();
  await answers(t, cluster, 'after clients that speak something else');
});

await t.test('with an index that is set for the monitors alone', async (t) => {
  const cluster = await start(t, { ms_async_rdma_gid_idx: 1 });
  const line = 'ms async rdma gid idx = 1\n';
  writeFileSync(cluster.conf, `${readFileSync(cluster.conf, 'utf8').replace(line, '')}[mon]\n${line}`);
  await answers(t, cluster, 'it is our default too');

  execFileSync('ip', ['-6', 'address', 'flush', 'dev', rxe.netdev, 'scope', 'link']);
  const transport = await createTransport('async+rdma', { ms_async_rdma_wire: 'ceph' });
  await t.rejects(transport.connect({ host: rxe.host, port: cluster.ports[0] }), {
    code: 'ERR_VERBLINE_NO_GID',
    message: /an address that roce0 does not have/,
    hint: /ms_async_rdma_gid_idx/,
  });
  await transport.close();
  await answers(t, cluster, 'after a GID that nobody would answer for was refused');
});
