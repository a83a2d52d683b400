import t from 'tap';
import { rxe } from '../lab/devices.js';
import { cephOnSiw, startCluster } from './cluster.js';

await t.test("a monitor that uses Ceph's rdma-cm set-up on a RoCE device", async (t) => {
  const settings = { ms_type: 'async+rdma', ...cephOnSiw, ms_async_rdma_device_name: rxe.device };
  const cluster = await startCluster(t, { host: rxe.host, settings });
  const client = await cluster.connect(t, { ms_async_rdma_type: 'ib' });
  t.equal(client.session.type, 'async+rdma');
  t.equal((await client.command({ prefix: 'status', format: 'json' })).json().fsid, cluster.fsid);
});
