import t from 'tap';
import { parseSpecs } from '../../core/dist/backend/parse-settings.js';
import { gidOfAddress, PortResolver } from '../../verbs/dist/index.js';
import { cephGidChooser } from '../dist/ceph-gid.js';
import { rdmaSpecs } from '../dist/settings.js';

function chooser(versionAtZero, given = {}) {
  const entry = (address, roceVersion, index) => ({ index, raw: gidOfAddress(address), roceVersion, netdev: 'eth0' });
  const gids = [entry('fe80::1', versionAtZero, 0), entry('192.0.2.1', 2, 1)];
  const provider = {
    ports: () => [{ device: 'card0', port: 1, kind: 'roce', state: 'ACTIVE' }],
    gids: () => gids,
    gid: (_device, _port, index) => gids[index],
    addresses: () => [
      { netdev: 'eth0', address: '192.0.2.1', prefix: 24 },
      { netdev: 'eth0', address: 'fe80::1', prefix: 64 },
      { netdev: 'eth1', address: '203.0.113.1', prefix: 24 },
    ],
  };
  const settings = parseSpecs(rdmaSpecs, given);
  const choose = cephGidChooser(new PortResolver(provider, settings, 'async+rdma'), settings);
  return (local, remote) => choose(local, remote).gid.index;
}

t.test('index 0 unless it is set, as in Ceph', async (t) => {
  t.equal(chooser(2)('192.0.2.1', '192.0.2.9'), 0);
  t.equal(chooser(2, { ms_async_rdma_local_gid: '::ffff:192.0.2.1' })('192.0.2.1', '192.0.2.9'), 0);
  t.equal(chooser(2, { ms_async_rdma_gid_idx: 1 })('192.0.2.1', '198.51.100.9'), 1);
});

t.test('a GID that the daemon could not resolve is never sent', async (t) => {
  t.throws(() => chooser(2)('192.0.2.1', '198.51.100.9'), { code: 'ERR_VERBLINE_NO_GID', message: /behind a router/ });
  t.throws(() => chooser(2)('203.0.113.1', '203.0.113.9'), { code: 'ERR_VERBLINE_NO_DEVICE' });
  t.equal(chooser(1)('192.0.2.1', '198.51.100.9'), 0, 'RoCE v1 resolves nothing');
  t.equal(chooser(2, { ms_async_rdma_device_name: 'card0' })('203.0.113.1', '198.51.100.9'), 0, 'TCP runs elsewhere');
});
