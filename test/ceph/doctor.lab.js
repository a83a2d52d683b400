// Each of doctor's findings about Ceph, beside what a real monitor and Ceph's own client do with the same file.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import t from 'tap';
import { checkCeph } from '../../packages/cli/dist/commands/doctor/ceph-checks.js';
import { thisMachine } from '../../packages/cli/dist/commands/doctor/machine.js';
import { readSources } from '../../packages/config/dist/internal.js';
import { bin, scratch, start } from '../cli/processes.js';
import { rxe, siw } from '../lab/devices.js';
import { authBy, run, writeConf } from './cluster.js';

const isFull = process.env.VERBLINE_SCENARIOS === 'full';
/** A monitor that works answers within a second or two. Waiting this out is left to the full run. */
const HANG_MS = 15_000;

const fsid = randomUUID();
const stores = scratch();
const rdma = (options) =>
  Object.fromEntries(Object.entries(options).map(([key, value]) => [`ms_async_rdma_${key}`, value]));
const roce = rdma({ device_name: 'rxe0', gid_idx: 1 });
const iwarp = rdma({ device_name: 'siw0', type: 'iwarp', cm: true });

function confFor({ host }, settings) {
  return writeConf(scratch(), {
    fsid,
    ...authBy('none'),
    mon_host: `v2:${host}:3300`,
    mon_data: join(stores, host),
    mon_data_avail_crit: 0,
    mon_cluster_log_file: '/dev/null',
    ms_type: 'async+rdma',
    ms_async_op_threads: 1,
    ...rdma({ polling_us: 0, send_buffers: 16, receive_buffers: 256, receive_queue_len: 16 }),
    ...settings,
  });
}

for (const on of [rxe, siw]) {
  const [conf, monmap] = [confFor(on, { ms_type: 'async+posix' }), join(stores, `${on.host}.map`)];
  await run('monmaptool', ['-c', conf, '--create', '--fsid', fsid, '--addv', 'a', `[v2:${on.host}:3300]`, monmap]);
  await run('ceph-mon', ['-c', conf, '--mkfs', '-i', 'a', '--monmap', monmap]);
}

/** Gives `works`, `dies` or `hangs`. `clients` has the flags of each, and they stay connected side by side. */
async function tryCeph(conf, { prefix = [], clients = [[]], mayHang = false }) {
  const [program, ...args] = [...prefix, 'ceph-mon', '-c', conf, '-i', 'a', '-d'];
  const running = [start(program, args)];
  const connectAll = async () => {
    await running[0].said(/is new leader/);
    for (const flags of clients) {
      // `rados` starts sooner, but only `ceph -w` keeps its connection.
      const [program, args, success] =
        clients.length > 1
          ? ['ceph', ['-w'], /health/]
          : ['rados', ['df', '--debug-monc=10', '--log-to-stderr'], /got monmap/];
      running.push(start(program, ['-c', conf, ...args, ...flags]));
      await running.at(-1).said(success);
    }
    return 'works';
  };
  const outcome = await Promise.race([
    connectAll().catch(() => 'dies'),
    running[0].ended.then(() => 'dies'),
    delay(mayHang ? HANG_MS : 120_000, 'hangs', { ref: false }),
  ]);
  await Promise.all(running.map(({ stop }) => stop('SIGKILL')));
  return outcome;
}

async function findingsFor(conf, { host }) {
  const sources = await readSources({ file: conf, name: 'mon.a', env: {} }, new Map());
  return checkCeph(thisMachine, [{ sources, addresses: { public: host } }]).filter(({ status }) => status !== 'ok');
}

const SOUND = {
  RoCE: [rxe, roce],
  iWARP: [siw, iwarp],
  'rdma-cm on RoCE, on the first device': [rxe, rdma({ type: 'iwarp', cm: true })],
  'iWARP without ms_async_rdma_cm': [siw, rdma({ device_name: 'siw0', type: 'iwarp' })],
  TCP: [rxe, { ms_type: 'async+posix', ...rdma({ device_name: 'mlx5_0', cm: true }) }],
  'a line that Ceph ignores': [rxe, { ...roce, 'ms-async-rdma-port-num': 2, ...rdma({ cm: 'yes' }) }],
};

for (const [name, [on, settings]] of Object.entries(SOUND)) {
  await t.test(`sound: ${name}`, async (t) => {
    const conf = confFor(on, settings);
    t.strictSame(await findingsFor(conf, on), []);
    if (isFull || name === 'RoCE') t.equal(await tryCeph(conf, {}), 'works');
  });
}

// Each has the key whose line must be named, the message, and what becomes of Ceph.
const FAULTY = [
  [rxe, { ms_type: 'rdma' }, 'ms_type', /lacks the word async/, 'dies'],
  [rxe, { ms_public_type: 'async+dpdk' }, 'ms_public_type', /DPDK/, 'dies'],
  [rxe, rdma({ device_name: 'mlx5_0' }), 'device_name', /no RDMA device mlx5_0/, 'dies'],
  [rxe, { ...roce, ...rdma({ port_num: 2 }) }, 'port_num', /rxe0 has no port 2/, 'dies'],
  [rxe, { ...roce, ...rdma({ gid_idx: 5 }) }, 'gid_idx', /has no GID 5/, 'dies'],
  [rxe, { ...roce, ...rdma({ cm: true }) }, 'cm', /first dial/, 'dies'],
  [siw, rdma({ type: 'iwarp', cm: true }), 'ms_type', /opens rxe0 .* is on siw0/, 'dies'],
  [siw, rdma({ device_name: 'siw0' }), 'device_name', /treats the iWARP device siw0 as RoCE/, 'dies'],
  [rxe, { ...roce, ...rdma({ receive_queue_len: '1K' }) }, 'receive_buffers', /queue of 1000 is longer/, 'dies'],
  [rxe, { ...roce, ...rdma({ receive_queue_len: 0 }) }, 'receive_queue_len', /= 0/, 'dies'],
  [rxe, rdma({ gid_idx: 0 }), 'gid_idx', /GID 0, fe80:.* another family/, 'dies', [['--ms-async-rdma-gid-idx=1']]],
  [siw, { ...iwarp, ...rdma({ gid_idx: 3 }) }, 'gid_idx', /siw0 has no GID 3/, 'dies'],
  [rxe, rdma({ type: 'iwarp' }), 'rdma_type', /iwarp alone/, 'fails'],
  [rxe, { ...roce, ...rdma({ send_buffers: 0 }) }, 'send_buffers', /= 0/, 'fails'],
  [rxe, { ...roce, ...rdma({ buffer_size: 0 }) }, 'buffer_size', /= 0/, 'fails'],
  [rxe, { ...roce, ...rdma({ buffer_size: '4M', send_buffers: 1024 }) }, 'buffer_size', /32 bits/, 'fails'],
  [
    rxe,
    { ...roce, ...rdma({ support_srq: false, receive_buffers: 32 }) },
    'support_srq',
    /beyond about 2/,
    'fails',
    [[], [], []],
  ],
];

/** doctor gets every file. Ceph is slow to start, so by default it gets one that ends its start, and one that ends a dial. */
const USUALLY_TRIED = ['port_num', 'cm'];

for (const [on, settings, key, message, expected, clients] of FAULTY) {
  await t.test(`${key}: ${message.source}`, async (t) => {
    const conf = confFor(on, settings);
    const line = readFileSync(conf, 'utf8')
      .split('\n')
      .findIndex((text) => text.includes(`${key.replaceAll('_', ' ')} =`));
    const findings = await findingsFor(conf, on);
    t.match(findings, [{ message, remedy: /\w/ }]);
    t.strictSame(
      findings.map(({ message }) => message.split(': ')[0]),
      [`${conf}:${line + 1}`],
    );
    if (!isFull && !USUALLY_TRIED.includes(key)) return;
    if (expected === 'dies') t.equal(await tryCeph(conf, { clients }), 'dies');
    else t.not(await tryCeph(conf, { clients, mayHang: true }), 'works');
  });
}

await t.test('the locked-memory limit, on either side of what doctor works out', async (t) => {
  const conf = confFor(rxe, roce);
  const limited = (mebibytes) => ['prlimit', `--memlock=${mebibytes * 2 ** 20}`, 'setpriv', '--bounding-set=-ipc_lock'];
  const doctor = async ([program, ...prefix], ...args) => {
    const command = [...prefix, process.execPath, bin, 'doctor', '--json', '-c', conf, '--name', 'mon.a', ...args];
    const { status, stdout } = await start(program, command).ended;
    const { ceph, findings } = JSON.parse(stdout);
    return { status, ceph, found: findings.find(({ check }) => check === 'ceph') };
  };
  t.match(await doctor(limited(4), '--ceph'), {
    status: 1,
    ceph: { ok: false },
    found: { status: 'error', message: /pins at least 4 MiB/ },
  });
  t.equal(await tryCeph(conf, { prefix: limited(1) }), 'dies');
  if (!isFull) return;
  t.not(await tryCeph(conf, { prefix: limited(4), mayHang: true }), 'works');
  t.match(await doctor(limited(5), '--ceph'), { status: 0, ceph: { ok: true } });
  t.equal(await tryCeph(conf, { prefix: limited(5) }), 'works');
});

await t.test('a port that is down, and device nodes that are hidden', async (t) => {
  const conf = confFor(siw, roce);
  await run('ip', ['link', 'set', rxe.netdev, 'down']);
  t.match(await findingsFor(conf, siw), [{ message: /port 1 of rxe0 is DOWN/ }]);
  t.equal(await tryCeph(conf, {}), 'dies');
  await run('mount', ['-t', 'tmpfs', 'none', '/dev/infiniband']);
  t.match(await findingsFor(confFor(siw, iwarp), siw), [{ message: /hidden/, remedy: /PrivateDevices=no/ }]);
  t.equal(await tryCeph(confFor(siw, iwarp), {}), 'dies');
});
