// The checks that need a card run here on a machine that is only described; doctor.lab.js runs on real devices.
import t from 'tap';
import { checkCapacity } from '../../packages/cli/dist/commands/doctor/capacity.js';
import { checkCephUnits } from '../../packages/cli/dist/commands/doctor/ceph-units.js';
import * as host from '../../packages/cli/dist/commands/doctor/host-checks.js';
import { checkPortMapper } from '../../packages/cli/dist/commands/doctor/host-checks.js';
import { checkArp, checkGid, checkMtu, checkState } from '../../packages/cli/dist/commands/doctor/port-checks.js';
import { READS_IN_FLIGHT } from '../../packages/verbs/dist/index.js';
import { save, verbline } from './support.js';

const card = { device: 'mlx5_0', port: 1, kind: 'roce', state: 'ACTIVE' };

function machine({ files = {}, folders = {}, output, env = {}, lockLimit = Infinity } = {}) {
  const raw = Buffer.from('00000000000000000000ffffc0000209', 'hex');
  const gids = [1, 2].map((roceVersion) => ({ index: roceVersion + 1, raw, roceVersion, netdev: 'ens1' }));
  const addresses = [{ netdev: 'eth0', address: '203.0.113.7' }];
  return {
    env,
    provider: { gids: () => gids, addresses: () => addresses, lockLimit: () => lockLimit, driverOf: () => 'ice' },
    read: (path) => files[path],
    list: (folder) => folders[folder] ?? [],
    run: () => output,
  };
}

t.test('DSCP', async (t) => {
  t.match(host.checkTrafficClass(26), { status: 'warning', message: /DSCP 6/, remedy: /= 104/ });
  for (const value of [0, 96, 106]) t.equal(host.checkTrafficClass(value).status, 'ok');
});

t.test('PFC', async (t) => {
  const output = 'pfc-cap 8 macsec-bypass off delay 7\nprio-pfc 0:off 1:off 2:off 3:on 4:off 5:off 6:off 7:off\n';
  t.equal(host.checkFlowControl(machine({ output }), 'ens1', 104).status, 'ok');
  t.match(host.checkFlowControl(machine({ output }), 'ens1', 184), { status: 'warning', remedy: /prio-pfc 5:on/ });
  t.equal(host.checkFlowControl(machine(), 'ens1', 96).status, 'note');
});

t.test('iwpmd', async (t) => {
  const running = { folders: { '/proc': ['1', '77'] }, files: { '/proc/77/comm': 'iwpmd' } };
  t.equal(checkPortMapper(machine(running), card.device).status, 'ok');
  t.match(checkPortMapper(machine(), card.device), { status: 'warning', remedy: /systemctl start iwpmd/ });
});

t.test('only error counters that rise count', async (t) => {
  const before = { port_rcv_errors: 9, out_of_buffer: 1, port_xmit_data: 0, req_cqe_flush_error: 0 };
  const check = (changes) =>
    host.checkCounters({ ...card, counters: before }, { ...card, counters: { ...before, ...changes } });
  t.equal(check({ port_xmit_data: 5, req_cqe_flush_error: 3 }).status, 'ok');
  t.match(check({ out_of_buffer: 4 }), { message: /rising: out_of_buffer \+3$/ });
});

t.test('locked memory, port and MTU', async (t) => {
  const files = { '/proc/self/limits': 'Max locked memory  65536  65536  bytes', '/sys/class/net/ens1/mtu': '1500' };
  t.match(host.checkLockLimit(machine({ files })), { status: 'note', message: /change of user .* 64 KiB/ });
  t.match(checkState(machine(), { ...card, kind: 'infiniband', state: 'INIT' }), { status: 'error', remedy: /opensm/ });
  t.match(checkMtu(machine({ files }), card, 1024, 'ens1'), { message: /1024.*1500/, remedy: /ens1 mtu 4200/ });
});

t.test('a budget of incoming READs bounds the connections, where the driver gives one', async (t) => {
  const [view, stats] = [{ get: () => 2 ** 30 }, { device: 'cxgb4_0', pinnedBytes: 4096 }];
  const check = (maxReadsServedInAll) =>
    checkCapacity(machine(), view, { limits: { maxQueuePairs: 16384, maxReadsServedInAll } }, stats);
  t.match(check(500 * READS_IN_FLIGHT), { status: 'note', message: /incoming READs allows about 500 connections/ });
  t.match(check(0), { status: 'ok', message: /queue pairs allows about 16384/ });
});

t.test("a GID, and a pod's address that has none", async (t) => {
  t.match(checkGid(machine(), [card], '192.0.2.9'), { status: 'ok', message: /GID 3 .*RoCE v2/ });
  t.match(checkGid(machine(), [card], '203.0.113.7'), { check: 'gid', status: 'error', message: /192.0.2.9/ });
  const files = { '/sys/class/net/eth0/iflink': '41', '/sys/class/net/eth0/ifindex': '2' };
  t.match(checkGid(machine({ files }), [card], '203.0.113.7'), { check: 'container', remedy: /hostNetwork/ });
});

t.test('a second interface in the subnet must not answer ARP for the first', async (t) => {
  const check = (other, files = {}) => {
    const addresses = [
      ['ens1', '192.0.2.1'],
      ['ens2', other],
    ].map(([netdev, address]) => ({ netdev, address, prefix: 24 }));
    return checkArp({ ...machine({ files }), provider: { addresses: () => addresses } }, '192.0.2.1');
  };
  const set = (path) => ({ [`/proc/sys/net/ipv4/conf/${path}`]: '1' });
  for (const files of [{}, set('ens1/arp_ignore')]) {
    t.match(check('192.0.2.2', files), { 0: { status: 'warning', message: /^ens2/, remedy: /arp_ignore=1/ } });
  }
  for (const path of ['all/arp_ignore', 'ens2/arp_ignore', 'all/arp_filter'])
    t.strictSame(check('192.0.2.2', set(path)), []);
  t.strictSame(check('198.51.100.1'), []);
});

t.test("Ceph's systemd units", async (t) => {
  const unit = (id, limit, hidden) => `LimitMEMLOCK=${limit}\nPrivateDevices=${hidden}\nId=ceph-mon@${id}.service\n`;
  const check = (...units) => checkCephUnits(machine({ output: units.join('\n') }), 'mon', 2 ** 30);
  t.strictSame([check(), check(unit('a', 'infinity', 'no'), unit('b', 2 ** 31, 'no'))], [[], []]);
  t.match(check(unit('a', 'infinity', 'yes'), unit('b', 2 ** 23, 'no')), [
    { message: /^ceph-mon@a.service: .*hides/, remedy: /edit ceph-mon@.service.*PrivateDevices=no/ },
    { message: /^ceph-mon@b.service: .*1 GiB .* 8 MiB/, remedy: /LimitMEMLOCK=infinity/ },
  ]);
});

async function doctor(text, ...args) {
  const { status, stdout } = await verbline(['doctor', '--json', '--mon-dns-srv-name=', '-c', save(text), ...args]);
  const report = JSON.parse(stdout);
  return { status, ...report, all: (check) => report.findings.filter((finding) => finding.check === check) };
}

t.test('TCP works, with notes on what Ceph reads differently', async (t) => {
  const report = await doctor('[global]\npublic_addr = 127.0.0.1\nms-type = async\nms_tcp_nodelay = no\nms_tpye = 1');
  t.hasStrict(report, { status: 0, ok: true, networks: [{ network: 'public', ok: true }, { network: 'cluster' }] });
  t.match(report.all('connection'), [{ status: 'ok' }, { status: 'ok', network: 'cluster' }]);
  t.match(report.all('config'), [{ status: 'ok' }, { status: 'warning', message: /ms_tpye/ }]);
  t.match(report.all('ceph'), [
    { message: /:3: Ceph ignores this line/ },
    { message: /:4: Ceph rejects "no"/, remedy: 'Write ms_tcp_nodelay = false.' },
    { message: /:5: Ceph refuses the whole file/, status: 'warning' },
  ]);
});

t.test('what stops Ceph alone fails the run only with --ceph', async (t) => {
  const text = '[global]\nms_tcp_nodelay = true\n  [osd]\n';
  t.hasStrict(await doctor(text), { status: 0, ok: true, ceph: { ok: false } });
  t.hasStrict(await doctor(text, '--ceph'), { status: 1, ok: false, ceph: { ok: false } });
  t.hasStrict(await doctor(text.replace('  ', ''), '--ceph'), { status: 0, ceph: { ok: true } });
  t.match(
    (await doctor('[global]\nms_type = simple\n')).all('ceph'),
    [{ message: /:2: .* stops Ceph/ }],
    'also where verbline stops',
  );
});

t.test("with no name, the sections of this host's daemons are checked too", async (t) => {
  const bad = 'ms_type = rdma';
  const text = `[osd]\n${bad}\n[mon.a]\n${bad}\npublic addr = 127.0.0.1\n[mon.b]\n${bad}\nhost = elsewhere\n`;
  const lines = (report) => report.all('ceph').flatMap(({ message }) => /:(\d+): .* stops/.exec(message)?.[1] ?? []);
  const report = await doctor(text, '--ceph');
  t.strictSame([report.status, lines(report).sort()], [1, ['2', '4']]);
  t.match(report.all('config')[1], { status: 'note', message: /:2: ms_type is under \[osd\]/, remedy: /--name osd/ });
  t.strictSame(lines(await doctor(text, '--name', 'mon.b')), ['7']);
});

t.test('a bad value, and a network that this host is not on, fail', async (t) => {
  t.match(await doctor('[global]\nms_type = simple\n'), {
    status: 1,
    findings: [{ status: 'error', remedy: /posix/ }],
  });
  const text = '[global]\ncluster_network = 203.0.113.0/24\n';
  t.hasStrict(await doctor(text), { status: 1, networks: [{ ok: true }, { ok: false }] });
  t.hasStrict(await doctor(text, '--name', 'client.rbd'), { status: 0 }, 'a client need not be on it');
});

t.test('--ms-type is what is checked, even if the file gives the public network a type', async (t) => {
  const { networks } = await doctor('[global]\nms_public_type = async+posix\n', '--ms-type', 'async+shm');
  t.match(networks, [{ network: 'public', type: 'async+shm' }]);
});
