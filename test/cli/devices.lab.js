import t from 'tap';
import { sh } from '../config/lab-support.js';
import { rxe, siw } from '../lab/devices.js';
import { bin, start, verbline } from './processes.js';

t.test('devices', async (t) => {
  const { devices } = JSON.parse((await verbline(['devices', '--json'])).stdout);
  for (const [{ device, netdev, host }, kind, msType] of [
    [rxe, 'roce', 'async+rdma'],
    [siw, 'iwarp', 'async+iwarp'],
  ]) {
    const { ports, limits } = devices.find(({ name }) => name === device);
    t.match(ports, [{ port: 1, kind, state: 'ACTIVE', msType, netdevs: [netdev], mtu: Number }]);
    t.ok(ports[0].addresses.includes(host));
    t.ok(limits.maxQueuePairs > 1000);
  }
  const { stdout } = await verbline(['devices']);
  t.match(stdout, /^rxe0 port 1: RoCE, ACTIVE, MTU \d+\n +ms_type +async\+rdma$/m);
  t.match(stdout, /^ +GID \d +::ffff:192\.0\.2\.1 +RoCE v2 +roce0$/m);
});

t.test("a container's interface that has the name of the host's is on no card", async (t) => {
  sh(`ip netns add pod
    for name in ${rxe.netdev} ${siw.netdev}; do ip link add to-$name up type veth peer $name netns pod; done
    ip -n pod address add 203.0.113.9/32 dev ${rxe.netdev}; ip -n pod link set ${rxe.netdev} up
    ip -n pod address add 203.0.113.10/32 dev ${siw.netdev}; ip -n pod link set ${siw.netdev} up`);
  const inPod = (...args) => start('ip', ['netns', 'exec', 'pod', process.execPath, bin, ...args]).ended;
  const { devices } = JSON.parse((await inPod('devices', '--json')).stdout);
  t.strictSame(
    devices.map(({ ports }) => ports[0].addresses),
    [[], []],
  );
  const listened = await inPod('ping', '--listen', '--ms-type=async+rdma', '--host=203.0.113.9');
  t.match(listened, { status: 1, stderr: /203\.0\.113\.9 .* has no RDMA device/ });
});

t.test('counters', async (t) => {
  t.match(await verbline(['counters', 'mlx4_0']), { status: 1, stderr: /mlx4_0 is not here.*rxe0/ });
  const watcher = start(process.execPath, [bin, 'counters', '--watch', '--interval=0.2']);
  t.teardown(() => watcher.stop());
  await watcher.said(/rxe0 port 1: idle/);
  t.match(await verbline(['ping', '--ms-type=async+rdma', '--host', rxe.host, '--count=1']), { status: 0 });
  t.ok(await watcher.said(/sent_pkts +\d+ +[\d.]+\/s\n/));
  const { ports } = JSON.parse((await verbline(['counters', 'rxe0', '--json'])).stdout);
  t.ok(ports[0].counters.sent_pkts > 0);
});
