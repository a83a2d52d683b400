// Hosts on which a piece of RDMA is missing, hidden or rationed. Each is made in a mount namespace of its own.
import { chmodSync } from 'node:fs';
import t from 'tap';
import { rdmaSetups, rxe, siw } from '../lab/devices.js';
import { sh } from './lab-support.js';
import { bin, fixture, run, scratch } from './support.js';

chmodSync(scratch, 0o755);
const AS_USER = 'setpriv --reuid 65534 --regid 65534 --clear-groups';

function inHost(setUp, args, prefix = '') {
  return run('unshare', ['-m', 'bash', '-ec', `${setUp}\nexec ${prefix} "$@"`, 'bash', process.execPath, ...args]);
}

async function evaluate(setUp, body, prefix) {
  const program = `import { createTransport } from 'verbline';
    const told = ({ code, message, hint }) => ({ code, message, hint });
    console.log(JSON.stringify(await (async () => { ${body} })()));`;
  const { stdout, stderr } = await inHost(setUp, ['--input-type=module', '-e', program], prefix);
  return stdout ? JSON.parse(stdout) : { stderr };
}

const TRY_EACH = `const tcp = await createTransport('async+posix', { ms_tcp_nodelay: true });
  const { type } = await tcp.connect((await tcp.listen()).addresses());
  await tcp.close();
  return [type, await createTransport('async+rdma').catch(told), await createTransport('async+iwarp').catch(told)];`;

const HOSTS = {
  'no addon': ['mount -t tmpfs none native/prebuilds', /addon was not built/, /build:native/],
  'no libibverbs': [
    'mount --bind /dev/null "$(realpath /usr/lib/*/libibverbs.so.1)"',
    /libibverbs is missing/,
    /install libibverbs1/,
  ],
  'no provider': ['mount -t tmpfs none /etc/libibverbs.d', /no user-space provider/, /ibverbs-providers/],
  'no device': ['mount -t tmpfs none /sys/class/infiniband', /has no RDMA device/, /rdma link add/],
  'hidden nodes': ['mount -t tmpfs none /dev/infiniband', /is hidden/, /PrivateDevices=no/],
  'nodes that are closed to the user': [
    `cp -a /dev/infiniband /dev/closed; chmod 600 /dev/closed/*; mount --bind /dev/closed /dev/infiniband`,
    /no permission/,
    /chmod/,
    AS_USER,
  ],
  'no locked memory': ['ulimit -l 0', /limit is 0 B.* needs 8 KiB/, /LimitMEMLOCK/, AS_USER],
};

for (const [name, [setUp, message, hint, prefix]] of Object.entries(HOSTS)) {
  t.test(`${name}: TCP works, and RDMA says why it cannot`, async (t) => {
    t.match(await evaluate(setUp, TRY_EACH, prefix), ['async+posix', { message, hint }, { message, hint }]);
  });
}

const SEND_64_MIB = (setups) => `const results = [];
  for (const { type, settings, host } of ${JSON.stringify(setups)}) {
    const transport = await createTransport(type, settings, { onWarning() {} });
    const listener = await transport.listen({ host });
    listener.on('connection', (accepted) => accepted.on('error', () => {}).pipe(accepted));
    const first = await transport.connect(listener.addresses());
    let refusal;
    for (let more = 0; more < 20 && !refusal; more++) await transport.connect(listener.addresses()).catch((error) => (refusal = told(error)));
    const block = Buffer.alloc(2 ** 21, 7);
    for (let count = 0; count < MIB / 2; count++) first.write(block);
    let bytes = 0;
    for await (const chunk of first.end()) bytes += chunk.length;
    results.push({ mebibytes: bytes / 2 ** 20, refusal });
    await transport.close();
  }
  return results;`;

t.test('the defaults send 64 MiB within a locked-memory limit of 8 MiB', async (t) => {
  const results = await evaluate('ulimit -l 8192', `const MIB = 64; ${SEND_64_MIB(rdmaSetups)}`, AS_USER);
  t.strictSame(results, Array(3).fill({ mebibytes: 64 }));
});

t.test(
  'at 64 KiB a new connection is told the limit, the need and the remedy, and open connections go on',
  async (t) => {
    const results = await evaluate('ulimit -l 64', `const MIB = 4; ${SEND_64_MIB(rdmaSetups)}`, AS_USER);
    const refusal = { message: /64 KiB.*4 KiB|4 KiB.*64 KiB/, hint: /ulimit -l|the peer's reason/ };
    t.match(results, Array(3).fill({ mebibytes: 4, refusal }));
  },
);

async function doctor(setUp, args, prefix) {
  const { status, stdout } = await inHost(setUp, [bin, 'doctor', '--json', ...args], prefix);
  const { findings } = JSON.parse(stdout);
  const problems = findings.filter((finding) => ['warning', 'error'].includes(finding.status));
  return { status, findings, problems, about: (check) => findings.find((finding) => finding.check === check) };
}

t.test('doctor passes what works', async (t) => {
  const split = await doctor('', ['-c', fixture('split-networks.conf'), '--name', 'osd.3']);
  t.strictSame([split.status, split.problems], [0, []]);
  t.match(split.findings.at(-1), {
    network: 'cluster',
    message: `async+iwarp carried 2 MiB to ${siw.host} and back through siw0`,
  });
  const roce = await doctor('ulimit -l 8192', ['--ms-cluster-type', 'async+rdma'], AS_USER);
  t.strictSame([roce.status, roce.problems], [0, []]);
  t.match(roce.about('gid').message, `${rxe.host} is GID`);
  t.match(roce.about('mtu').message, /4096/);
});

t.test('doctor warns of what works badly', async (t) => {
  const args = ['--ms-public-type', 'async+iwarp,async+rdma', '--public-addr', rxe.host, '--ms-async-rdma-dscp', '26'];
  const report = await doctor('ulimit -l 1024', args, AS_USER);
  t.equal(report.status, 0);
  t.strictSame([...new Set(report.problems.map(({ check }) => check))], ['memlock', 'dscp', 'connection']);
});

t.test('doctor fails what cannot work, each with its remedy', async (t) => {
  const fails = async (check, remedy, ...how) => {
    const { status, problems } = await doctor(...how);
    t.match([status, problems.find((finding) => finding.check === check)], [1, { status: 'error', remedy }], check);
  };
  const roce = ['--ms-cluster-type', 'async+rdma'];
  await fails('settings', /rxe0/, '', ['-c', fixture('three-node-rdma.conf')]);
  await fails('access', /PrivateDevices=no/, HOSTS['hidden nodes'][0], roce);
  sh(
    'ip link add pod0 type veth peer pod1; ip address add 203.0.113.9/32 dev pod0; ip link set pod0 up; ip link set pod1 up',
  );
  await fails('container', /hostNetwork/, '', [...roce, '--cluster-addr', '203.0.113.9']);
  await fails('port', /ip link set roce0 up/, 'ip link set roce0 down', roce);
});
