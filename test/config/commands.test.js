import { dirname } from 'node:path';
import t from 'tap';
import { fixture, save, verbline } from './support.js';

const sample = ['-c', fixture('split-networks.conf'), '--name', 'osd.3'];

t.test('config get prints the value alone', async (t) => {
  const get = async (...args) => (await verbline(['config', 'get', ...args, ...sample])).stdout;
  t.equal(await get('ms-async-rdma-buffer-size'), '65536\n');
  t.equal(await get('ms_public_type'), 'async+posix\n');
  t.equal(await get('ms_cluster_type', '--ms-cluster-type', 'async+iwarp'), 'async+iwarp\n');
  t.match(await verbline(['config', 'get', 'ms_tpye', ...sample]), { status: 1, stderr: /Did you mean ms_type/ });
});

t.test('config show gives origins', async (t) => {
  const env = { ...process.env, VERBLINE_MS_TCP_NODELAY: 'no' };
  const { stdout, stderr } = await verbline(['config', 'show', ...sample, '--ms-bind-port-max', '7000'], { env });
  t.match(stdout, /^osd.3, from .*: public network async\+posix, cluster network async\+iwarp$/m);
  t.match(stdout, /^ms_public_type +async\+posix +.*split-networks.conf:5 \[global\], as ms_type$/m);
  t.match(stdout, /^ms_tcp_nodelay +false +environment \(VERBLINE_MS_TCP_NODELAY\)$/m);
  t.match(stdout, /^ms_bind_port_max +7000 +command line$/m);
  t.notMatch(stdout, 'ms_close_timeout');
  t.match(stderr, /:13: ms_async_rdma_support_srq has no effect here/);
});

t.test('config show hides secrets, and config get refuses them', async (t) => {
  const file = save('[global]\nkey = AQBsecret==\nrgw_admin_password = secret\nkeyfile = /$key\n');
  const { stdout } = await verbline(['config', 'show', '--all', '--json', '-c', file]);
  const settings = new Map(JSON.parse(stdout).settings.map(({ key, ...rest }) => [key, rest]));
  t.notMatch(stdout, 'secret');
  t.hasStrict(settings.get('key'), { value: '(hidden)', origin: { line: 2 } });
  t.hasStrict(settings.get('ms_close_timeout'), { value: 3, origin: { layer: 'default' } });
  for (const args of [['key'], ['verbline-KEY', '--json'], ['rgw admin password']]) {
    const got = await verbline(['config', 'get', ...args, '-c', file]);
    t.match(got, { status: 1, stdout: /^$/, stderr: /never printed[\s\S]*ceph.conf:[23]/ });
    t.notMatch(got.stderr, 'AQB');
  }
});

t.test('a bad file fails with every fault', async (t) => {
  const result = await verbline(['config', 'show', '-c', save('[global]\nms_type = simple\nms_bind_ipv6 = 2.5\n')]);
  t.match(result, { status: 1, stdout: /^$/, stderr: /:2: ms_type.*\n.*:3: ms_bind_ipv6/ });
});

t.test('a file of an odd shape costs no more than its size', async (t) => {
  const keys = Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => [index, 1]));
  const sections = Array.from({ length: 20_000 }, (_, index) => `[mon.${index}]\na=1\n`).join('');
  for (const [args, text, expected] of [
    [['config', 'show'], JSON.stringify({ ['a'.repeat(10_000)]: keys }), { status: 0 }],
    [['config', 'show'], `[${'A'.repeat(10_000)}]\n${'a=1\n'.repeat(20_000)}`, { status: 0 }],
    [
      ['config', 'show'],
      `{"a_b":${'['.repeat(50_000)}${']'.repeat(50_000)}}`,
      { status: 1, stderr: /:1: .* nested deeper/ },
    ],
    [['ceph', 'status', '--mon-dns-srv-name='], sections, { status: 1, stderr: /mon_host is not set/ }],
  ]) {
    const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=128' };
    t.match(await verbline([...args, '-c', save(text)], { env }), expected);
  }
});

t.test('a fault in a file that nobody named says how to do without it', async (t) => {
  const [cwd, env] = [dirname(save('[global]\nms_bind_ipv6 = 2.5\n', 'found.conf')), { CEPH_ARGS: '--cluster found' }];
  t.match(await verbline(['config', 'show'], { cwd, env }), { status: 1, stderr: /CEPH_CONF=\/dev\/null/ });
  t.match(await verbline(['config', 'show'], { cwd, env: { ...env, CEPH_CONF: '/dev/null' } }), {
    status: 0,
    stderr: /^$/,
  });
});
