// Faults that operators of other RDMA systems have met with devices, GIDs and addresses.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import t from 'tap';
import { createStack, createTransport } from 'verbline';
import { rdmaSetups, rxe, tcpSetup } from '../lab/devices.js';
import { eventually } from '../wait.js';
import { descriptors, sh, untilGid } from './lab-support.js';
import { echoes, failure, listenAndEcho, load } from './support.js';

async function open(t, type, settings) {
  const transport = await createTransport(type, settings);
  t.teardown(() => transport.close());
  return transport;
}

t.test('one file for every host', async (t) => {
  const start = async (line) =>
    createStack(await load(`[global]\nms_type = async+rdma\npublic_addr = ${rxe.host}\n${line}\n`));
  t.match(await failure(start('ms_async_rdma_local_gid = 0000:0000:0000:0000:0000:ffff:c000:0263')), {
    message: /does not have.*rxe0 index \d+ is .*192.0.2.1.*\n.*ceph.conf:4/,
  });
  t.match(await failure(start('ms_async_rdma_device_name = roce0')), { message: /interface; its RDMA device is rxe0/ });
  const stack = await start('');
  t.ok(await echoes(await stack.cluster.connect((await listenAndEcho(stack.public)).addresses())));
  await stack.close();
});

t.test('dials that cannot work fail clearly, and leave nothing behind', async (t) => {
  sh('ip link add plain0 type dummy; ip address add 203.0.113.200/32 dev plain0; ip link set plain0 up');
  const census = () => `${descriptors().length} descriptors, ${sh('rdma resource show')}`;
  for (const { name, type, settings, host } of rdmaSetups) {
    const transport = await createTransport(type, settings);
    // librdmacm keeps a context for the life of the process, from its first use on.
    await failure(transport.connect({ host, port: 7999 }));
    await eventually(() => !/cm_id [1-9]/.test(census()));
    const before = census();
    const codes = async (target) => {
      const seen = new Set();
      // Over the three set-ups, a thousand dials to each target.
      for (let round = 0; round < 34; round++) {
        const errors = await Promise.all(Array.from({ length: 10 }, () => failure(transport.connect(target))));
        for (const { code } of errors) seen.add(code);
      }
      return [...seen];
    };
    t.strictSame(await codes({ host: '203.0.113.200', port: 7999 }), ['ERR_VERBLINE_NO_DEVICE'], name);
    t.strictSame(await codes({ host, port: 7999 }), ['ECONNREFUSED'], name);
    t.match(
      await failure(transport.connect({ port: 7999 })),
      { code: 'ERR_VERBLINE_NO_DEVICE', hint: host },
      'loopback',
    );
    await t.resolves(eventually(() => census() === before, `the counts of ${name} to return to ${before}`));
    await transport.close();
  }
});

t.test('the GID is that of the local address', async (t) => {
  sh('ip address add 203.0.113.1/26 dev roce0');
  await untilGid('rxe0', '203.0.113.1');
  const transport = await open(t, 'async+rdma');
  for (const host of [rxe.host, '203.0.113.1']) {
    const listener = await listenAndEcho(transport, { host });
    // Between the two ends, to see the GID in the dialer's records.
    const relay = createServer((socket) => socket.pipe(connect(listener.address().port, host)).pipe(socket));
    await once(relay.listen(0, host), 'listening');
    const sent = [];
    relay.on('connection', (socket) => socket.on('data', (chunk) => sent.push(chunk)));
    t.ok(await echoes(await transport.connect({ host, port: relay.address().port })));
    t.ok(Buffer.concat(sent).includes(Buffer.from([255, 255, ...host.split('.').map(Number)])), host);
    relay.close();
  }
  t.match(await failure(createTransport('async+rdma', { ms_async_rdma_gid_idx: 99 })), {
    code: 'ERR_VERBLINE_NO_GID',
    message: /empty entry.*fe80.*192.0.2.1.*203.0.113.1/,
  });
});

t.test('where set-up passes but RoCE does not, connect fails and names the GIDs', async (t) => {
  const transport = await open(t, 'async+rdma');
  const patient = await open(t, 'async+rdma', { ms_connection_ready_timeout: 600 });
  const { port } = (await patient.listen({ host: rxe.host })).address();
  // rxe short-cuts traffic to itself past any filter, so the relay names a GID that no device has: packets vanish.
  const misdirect = (chunk) => {
    const at = chunk.indexOf(Buffer.from([255, 255, 192, 0, 2, 1]));
    return at < 0 ? chunk : chunk.fill(77, at + 5, at + 6);
  };
  const relay = createServer((socket) => {
    const server = connect(port, rxe.host).on('error', () => socket.destroy());
    socket.on('error', () => server.destroy()).pipe(server);
    server.on('data', (chunk) => socket.write(misdirect(chunk))).on('end', () => socket.end());
  });
  await once(relay.listen(0, rxe.host), 'listening');
  t.teardown(() => relay.close());
  const error = await failure(transport.connect({ host: rxe.host, port: relay.address().port }));
  t.match(`${error.message} ${error.hint}`, /GID.*192\.0\.2\.1\b.*192\.0\.2\.77/s, error.code);
  t.equal(transport.stats().dialled, 0);
});

t.test('both ends agree on addresses and ports', async (t) => {
  sh('ip address add 2001:db8:1::1/64 dev roce0 nodad; ip address add 2001:db8:2::1/64 dev iw0 nodad');
  await eventually(() => sh('cat /sys/class/infiniband/rxe0/ports/1/gids/?').includes('2001:0db8:0001'));
  const end = (connection, side) => ['Address', 'Port', 'Family'].map((part) => connection[side + part]);
  for (const { name, type, settings, host: ipv4, netdev } of [tcpSetup, ...rdmaSetups]) {
    const transport = await open(t, type, settings);
    for (const [family, host] of Object.entries({ IPv4: ipv4, IPv6: `2001:db8:${netdev === 'roce0' ? 1 : 2}::1` })) {
      const listener = await transport.listen({ host, port: 0 });
      const { port } = listener.address();
      const [[accepted], dialled] = await Promise.all([
        once(listener, 'connection'),
        transport.connect({ host, port }),
      ]);
      t.ok(port > 0 && dialled.localPort > 0 && dialled.localPort !== port, `${name}, ${family}`);
      t.strictSame([end(dialled, 'remote'), end(accepted, 'local')], Array(2).fill([host, port, family]));
      t.strictSame([end(dialled, 'local'), end(accepted, 'remote')], Array(2).fill([host, dialled.localPort, family]));
    }
  }
});
