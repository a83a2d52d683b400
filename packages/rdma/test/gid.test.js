// GID tables as cards lay them out, which the lab's devices cannot show.

import t from 'tap';
import { parseSpecs } from '../../core/dist/backend/parse-settings.js';
import { formatGid, gidOfAddress, PortResolver } from '../../verbs/dist/index.js';
import { GidChooser } from '../dist/gid.js';
import { rdmaSpecs } from '../dist/settings.js';

const entry = (address, roceVersion, netdev) => ({ raw: gidOfAddress(address), roceVersion, netdev });
const bothVersions = (address, netdev) => [entry(address, 1, netdev), entry(address, 2, netdev)];

function createHost() {
  const ports = [
    {
      device: 'mlx5_0',
      kind: 'roce',
      table: [...bothVersions('fe80::1', 'eth0'), ...bothVersions('192.0.2.1', 'eth0')],
    },
    {
      device: 'mlx5_1',
      kind: 'roce',
      table: [...bothVersions('fe80::2', 'eth1'), ...bothVersions('203.0.113.1', 'eth1')],
    },
    { device: 'irdma0', kind: 'iwarp', table: [entry('1::', undefined, 'eth2')] },
  ].map((port) => ({ port: 1, state: 'ACTIVE', ...port }));
  const addresses = Object.entries({
    lo: '127.0.0.1',
    eth0: '192.0.2.1',
    eth1: '203.0.113.1',
    eth2: '198.51.100.1',
  }).map(([netdev, address]) => ({ netdev, address }));
  const gids = (device) =>
    ports.find((port) => port.device === device).table.flatMap((gid, index) => ({ ...gid, index }));
  const provider = {
    ports: () => ports,
    addresses: () => addresses,
    probe: () => ({ usable: true }),
    gids,
    gid: (device, _port, index) => gids(device).find((gid) => gid.index === index),
  };
  const chooser = (given = {}) => {
    const settings = parseSpecs(rdmaSpecs, given);
    const chosen = new GidChooser(new PortResolver(provider, settings, 'async+rdma'), settings);
    return (address) => {
      const { port, gid } = chosen.choose(address);
      return `${port.device} ${gid.index}`;
    };
  };
  return { ports, addresses, chooser };
}

t.test('the address decides, and v2 beats v1', async (t) => {
  const choose = createHost().chooser();
  t.equal(choose('192.0.2.1'), 'mlx5_0 3');
  t.equal(choose('203.0.113.1'), 'mlx5_1 3');
  t.equal(choose('::ffff:203.0.113.1'), 'mlx5_1 3', 'as a dual-stack listener reports it');
});

t.test('settings override it', async (t) => {
  const { chooser } = createHost();
  t.equal(chooser({ ms_async_rdma_roce_ver: 0 })('192.0.2.1'), 'mlx5_0 2');
  t.equal(chooser({ ms_async_rdma_gid_idx: 1 })('203.0.113.1'), 'mlx5_1 1');
  t.equal(chooser({ ms_async_rdma_local_gid: '0000:0000:0000:0000:0000:ffff:cb00:7101' })('192.0.2.1'), 'mlx5_1 3');
  t.equal(chooser({ ms_async_rdma_device_name: 'mlx5_1' })('127.0.0.1'), 'mlx5_1 3', 'set-up may use another network');
});

t.test('an index that moves is followed, past holes', async (t) => {
  const { ports, chooser } = createHost();
  const choose = chooser();
  choose('192.0.2.1');
  const [v1, v2] = ports[0].table.splice(2);
  Object.assign(ports[0].table, { 40: v1, 41: v2 });
  t.equal(choose('192.0.2.1'), 'mlx5_0 41');
});

t.test('on InfiniBand the port beneath the address wins, and else an active one', async (t) => {
  const { ports, addresses, chooser } = createHost();
  const infiniband = (device, state, gid) => ({ device, port: 1, kind: 'infiniband', state, table: [entry(gid)] });
  ports.push(
    infiniband('ib_a', 'DOWN', 'fe80::a'),
    infiniband('ib_b', 'ACTIVE', 'fe80::b'),
    infiniband('ib_c', 'ACTIVE', 'fe80::c'),
  );
  addresses.push({ netdev: 'ib2', address: '192.0.2.200', portGid: gidOfAddress('fe80::c') });
  t.equal(chooser()('192.0.2.200'), 'ib_c 0');
  t.equal(chooser()('127.0.0.1'), 'ib_b 0');
  t.equal(chooser()('192.0.2.1'), 'mlx5_0 3');
  t.throws(() => chooser({ ms_async_rdma_device_name: 'ib_a' })('127.0.0.1'), { code: 'ENETDOWN' });
});

t.test('what cannot work says what would', async (t) => {
  const { chooser } = createHost();
  t.throws(() => chooser()('127.0.0.1'), { code: 'ERR_VERBLINE_NO_DEVICE', hint: /192.0.2.1 \(mlx5_0\), 203.0.113.1/ });
  t.throws(() => chooser()('198.51.100.1'), { code: 'ERR_VERBLINE_WRONG_DEVICE_KIND', hint: /async\+iwarp/ });
  t.throws(() => chooser({ ms_async_rdma_gid_idx: 9 })('192.0.2.1'), { message: /mlx5_0 index 3 is ::ffff:192.0.2.1/ });
  t.throws(() => chooser({ ms_async_rdma_device_name: 'eth1' })('192.0.2.1'), { message: /its RDMA device is mlx5_1/ });
  t.throws(() => chooser({ ms_async_rdma_port_num: 2 })('192.0.2.1'), { message: /only mlx5_0 port 1, mlx5_1 port 1/ });
});

t.test('GIDs read and print as addresses', async (t) => {
  for (const text of ['::', '::1', 'fe80::', '2001:db8::8:1', '::ffff:192.0.2.1'])
    t.equal(formatGid(gidOfAddress(text)), text);
  t.equal(formatGid(gidOfAddress('fe80::1%eth0')), 'fe80::1');
  t.equal(gidOfAddress('eth0'), undefined);
});
