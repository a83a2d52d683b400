import t from 'tap';
import { createStack, createTransport, loadConfig } from 'verbline';
import { rxe, siw } from '../lab/devices.js';
import { openDevices, sh, untilGid } from './lab-support.js';
import { echoes, failure, fixture, listenAndEcho, load, run } from './support.js';

const PAYLOAD_BYTES = 300_000;
const SUBNETS = { 'async+posix': '192.0.2.0/24', 'async+rdma': '192.0.2.0/24', 'async+iwarp': '198.51.100.0/24' };

/** Echoes through a network, and tells what carried it. */
async function carry(transport, listener) {
  const connection = await transport.connect((listener ?? (await listenAndEcho(transport))).addresses());
  const route = [connection.type, connection.remoteAddress, connection.stats().rdma?.device].filter(Boolean).join(' ');
  return (await echoes(connection, PAYLOAD_BYTES)) && route;
}

async function open(t, config, options) {
  const stack = await createStack(config, options);
  t.teardown(() => stack.close());
  return stack;
}

const sample = (name) => loadConfig({ file: fixture(name), name: 'osd.3', onWarning() {} });

t.test('split-networks.conf gives TCP in front and iWARP behind', async (t) => {
  const stack = await open(t, await sample('split-networks.conf'));
  t.equal(await carry(stack.public), `async+posix ${rxe.host}`);
  t.strictSame(openDevices(), [], 'a network that is not used opens no device');
  t.equal(await carry(stack.cluster), `async+iwarp ${siw.host} siw0`);
});

t.test('three-node-rdma.conf names a card that is not here', async (t) => {
  t.match(await failure(createStack(await sample('three-node-rdma.conf'))), {
    code: 'ERR_VERBLINE_NO_DEVICE',
    message: /mlx4_0, which is not here; this host has rxe0.*\n.*three-node-rdma.conf:8.*three-node-rdma.conf:9/,
  });
});

t.test('all nine pairs carry data in one process', async (t) => {
  const pairs = Object.keys(SUBNETS).flatMap((front) => Object.keys(SUBNETS).map((back) => [front, back]));
  for (const [front, back] of pairs) {
    const networks = { public_network: SUBNETS[front], cluster_network: SUBNETS[back] };
    const stack = await open(t, { ms_public_type: front, ms_cluster_type: back, ...networks });
    const routes = await Promise.all([carry(stack.public), carry(stack.cluster)]);
    t.strictSame(
      routes.map((route) => route.split(' ')[0]),
      [front, back],
      `${front} and ${back}`,
    );
  }
});

t.test('two networks on one device share it', async (t) => {
  const stack = await open(t, { ms_type: 'async+rdma', public_addr: rxe.host });
  const before = openDevices().length;
  for (const network of [stack.public, stack.cluster])
    await network.connect((await listenAndEcho(network)).addresses());
  t.equal(openDevices().length - before, 1);
});

t.test('ms_type holds wherever a network has no type of its own', async (t) => {
  const lines = ['[global]', 'ms_type = async+rdma', 'ms_public_type = async+posix', 'ms_cluster_type ='];
  const config = await load([...lines, `public_addr = ${rxe.host}`].join('\n'));
  const stack = await open(t, config);
  t.strictSame(await Promise.all([carry(stack.public), carry(stack.cluster)]), [
    `async+posix ${rxe.host}`,
    `async+rdma ${rxe.host} rxe0`,
  ]);
  t.equal((await createTransport(undefined, config.settings)).type, 'async+posix', 'a client is on the public network');
  t.hasStrict(config.origin('ms_cluster_type'), { key: 'ms_type', line: 2 });
});

t.test('a list serves a client with a card, and one without', async (t) => {
  const ms_type = 'async+rdma,async+posix';
  const stack = await open(t, { ms_type, public_network: SUBNETS['async+rdma'] });
  const listener = await listenAndEcho(stack.public);
  t.equal(await carry(stack.cluster, listener), `async+rdma ${rxe.host} rxe0`);
  const program = `const transport = await (await import('verbline')).createTransport('${ms_type}');
    console.log((await transport.connect({ host: '${rxe.host}', port: ${listener.address().port} })).type);
    await transport.close();`;
  const script = 'mount -t tmpfs none /sys/class/infiniband && exec "$0" --input-type=module -e "$1"';
  t.match(await run('unshare', ['-m', 'sh', '-c', script, process.execPath, program]), {
    stdout: /^async\+posix\n$/,
    stderr: /Falling back from async\+rdma to async\+posix: .*no RDMA device/,
  });
});

t.test('three members, each on the network that suits it', async (t) => {
  const settings = { ms_type: 'async+iwarp,async+rdma,async+posix', ms_fallback_network: SUBNETS['async+rdma'] };
  const { public: network } = await open(t, { ...settings, public_addr: siw.host });
  const addresses = (await listenAndEcho(network)).addresses();
  t.match(addresses, [
    { type: 'async+iwarp', host: siw.host, port: 6800 },
    { type: 'async+rdma', host: rxe.host, port: 6800 },
    { type: 'async+posix', host: rxe.host, port: 6800 },
  ]);
  for (const address of addresses) t.ok(await echoes(await network.connect(address), PAYLOAD_BYTES), address.type);
  t.hasStrict(network.stats(), { dialled: 3, ports: [{ device: 'siw0' }, { device: 'rxe0' }] });
});

t.test('a list on an address with no card listens and dials by TCP', async (t) => {
  const warnings = [];
  for (const first of ['async+rdma', 'async+iwarp']) {
    const stack = await open(
      t,
      { ms_type: `${first},async+posix` },
      { onWarning: (warning) => warnings.push(warning) },
    );
    const listener = await listenAndEcho(stack.public);
    t.equal((await stack.public.connect({ port: listener.address().port })).type, 'async+posix');
  }
  t.match(warnings, Array(4).fill({ code: 'VERBLINE_FALLBACK' }));
});

t.test('ends with no type in common', async (t) => {
  const [tcp, roce, iwarp] = await Promise.all(Object.keys(SUBNETS).map((type) => createTransport(type)));
  t.teardown(() => Promise.all([tcp, roce, iwarp].map((transport) => transport.close())));
  const dial = (transport, listener, timeout = 1500) => {
    const { address: host, port } = listener.address();
    return failure(transport.connect({ host, port, timeout }));
  };
  const echoing = await listenAndEcho(tcp, { host: rxe.host });
  t.match(await dial(roce, echoing, 120_000), { code: 'ERR_VERBLINE_TYPE_MISMATCH', message: /async\+posix/ });
  t.match(await failure(roce.connect(echoing.addresses())), { code: 'ERR_VERBLINE_TYPE_MISMATCH' });
  t.match(await dial(roce, await tcp.listen({ host: rxe.host })), { code: 'ETIMEDOUT', hint: /ms_type/ });
  t.match(await dial(iwarp, await listenAndEcho(tcp, { host: siw.host })), { hint: /ms_type/ });
});

t.test('RoCE needs no settings on a VLAN, a macvlan or a bond', async (t) => {
  sh(`ip link add link roce0 name roce0.7 type vlan id 7; ip address add 203.0.113.1/26 dev roce0.7; ip link set roce0.7 up
    ip link add link roce0 name mac0 type macvlan; ip address add 203.0.113.65/26 dev mac0; ip link set mac0 up
    ip link add bond1 type bond mode active-backup
    for leg in leg0 leg1; do ip link add $leg type dummy; ip link set $leg master bond1; done
    ip address add 203.0.113.129/26 dev bond1; ip link set bond1 up; rdma link add rxe1 type rxe netdev bond1`);
  for (const [host, device] of Object.entries({
    '203.0.113.1': 'rxe0',
    '203.0.113.65': 'rxe0',
    '203.0.113.129': 'rxe1',
  })) {
    await untilGid(device, host);
    for (const ms_async_rdma_cm of [false, true]) {
      const stack = await open(t, { ms_type: 'async+rdma', public_network: `${host}/26`, ms_async_rdma_cm });
      t.equal(await carry(stack.public), `async+rdma ${host} ${device}`);
    }
  }
});

t.test('the two networks may name different devices', async (t) => {
  const stack = await open(t, {
    ms_type: 'async+rdma',
    public_addr: rxe.host,
    cluster_network_interface: 'bond1',
    ms_async_rdma_device_name: 'rxe0',
    ms_cluster_async_rdma_device_name: 'rxe1',
  });
  t.equal(await carry(stack.public), `async+rdma ${rxe.host} rxe0`);
  t.equal(await carry(stack.cluster), 'async+rdma 203.0.113.129 rxe1');
});

t.test('the choice between IPv4 and IPv6', async (t) => {
  sh('ip address add 2001:db8::1/64 dev roce0 nodad');
  const public_network = '2001:db8::/64, 192.0.2.0/24';
  const hostOf = async (settings) => (await (await open(t, settings)).public.listen()).address().address;
  t.equal(await hostOf({ public_network }), rxe.host);
  t.equal(await hostOf({ public_network, ms_bind_ipv6: true }), '2001:db8::1');
  t.equal(await hostOf({ public_network, ms_bind_ipv6: true, ms_bind_prefer_ipv4: true }), rxe.host);
  t.equal(await hostOf({ public_network: '2001:db8::/64' }), '2001:db8::1');
  t.match(await failure(hostOf({ public_network: '2001:db8::/64', ms_bind_ipv6: false })), {
    hint: /ms_bind_ipv6 = true/,
  });
});
