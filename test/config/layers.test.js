import { mkdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import t from 'tap';
import { loadConfig } from 'verbline';
import { readConfig } from 'verbline/config';
import { failure, load, save, scratch } from './support.js';

const KEY = 'ms_bind_port_min';

t.test('each layer beats those below, and says where it stands', async (t) => {
  const file = '[osd.3]\nms_bind_port_min = 3\n[osd]\nms_bind_port_min = 2\n[global]\nms_bind_port_min = 1\n';
  const env = { CEPH_ARGS: '--ms-bind-port-min 4' };
  const both = { ...env, VERBLINE_MS_BIND_PORT_MIN: '5' };
  const args = ['--ms_bind_port_min=6'];
  const cases = [
    [{ file: false }, 6800, { layer: 'default' }],
    [{ name: 'mon.a' }, 1, { layer: 'file', line: 6, section: 'global' }],
    [{ name: 'osd.30' }, 2, { line: 4, section: 'osd' }],
    [{}, 3, { file: join(scratch, 'ceph.conf'), line: 2, section: 'osd.3' }],
    [{ env }, 4, { layer: 'environment', variable: 'CEPH_ARGS' }],
    [{ env: both }, 5, { variable: 'VERBLINE_MS_BIND_PORT_MIN' }],
    [{ env: both, args }, 6, { layer: 'command line' }],
    [{ env: both, args, settings: { [KEY]: 7 } }, 7, { layer: 'code' }],
  ];
  for (const [options, value, origin] of cases) {
    const config = await load(file, options);
    t.equal(config.get(KEY), value);
    t.hasStrict(config.origin(KEY), origin);
  }
});

t.test('the form for one network falls back to the plain setting', async (t) => {
  const config = await load('[global]\nms_type = async+rdma\nms_public_type = async+posix\nms_cluster_type =\n');
  t.equal(config.get('ms_public_type'), 'async+posix');
  t.equal(config.get('ms cluster type'), 'async+rdma');
  t.hasStrict(config.origin('ms_cluster_type'), { key: 'ms_type', line: 2 });
  t.equal(config.get('ms_cluster_tcp_nodelay'), true);
});

t.test('a verbline_ key beats the plain key in the file, and not the layers above', async (t) => {
  const file = '[global]\nverbline ms type = async+rdma,async+posix\n[osd.3]\nms type = async+rdma\n';
  const config = await load(file);
  t.strictSame(config.settings, { ms_type: 'async+rdma,async+posix' });
  t.hasStrict(config.origin('ms_type'), { key: 'verbline_ms_type', line: 2 });
  t.equal((await load(file, { args: ['--ms-type', 'async+posix'] })).get('ms_type'), 'async+posix');
});

t.test('the file is found as Ceph finds it', async (t) => {
  mkdirSync(join(scratch, 'home/.ceph'), { recursive: true });
  const at = (port, name) => save(`[global]\n${KEY} = ${port}\n`, name);
  const [inHome, other] = [at(1, 'home/.ceph/lab.conf'), at(2, 'other.conf')];
  at(3, 'lab.conf');
  const port = async (options) => (await loadConfig({ cluster: 'lab', ...options })).get(KEY);
  const HOME = join(scratch, 'home');
  process.chdir(scratch);
  t.equal(await port({ env: { HOME } }), 1, '~/.ceph before the working directory');
  t.equal(await port({ env: { HOME: scratch } }), 3);
  t.equal(await port({ env: { HOME, CEPH_CONF: `missing.conf, ${other};${inHome}` } }), 2, 'the first of a list');
  t.equal(await port({ env: { CEPH_CONF: inHome }, file: pathToFileURL(other) }), 2, 'file beats CEPH_CONF');
  t.equal(await port({ env: { CEPH_CONF: inHome }, args: ['-c', other] }), 2);
  t.equal(await port({ env: {}, file: at(4, 'a,b.conf') }), 4, 'a comma in a path');
  t.equal(await port({ env: { HOME: scratch }, cluster: 'none-such' }), 6800, 'no file is no error');
  t.match(await failure(port({ env: { CEPH_CONF: 'missing.conf' } })), { code: 'ENOENT', message: /missing.conf/ });
  t.match(await failure(port({ file: scratch })), { code: 'EISDIR' });
});

t.test('arguments', async (t) => {
  const env = { CEPH_ARGS: ' --id rbd  --no-ms-tcp-nodelay -m 192.0.2.9 --debug-ms 1', CEPH_KEYRING: '/k' };
  const config = await loadConfig({ file: false, env, args: ['--ms-bind-ipv6', '--ms_bind_ipv4', 'off'] });
  t.equal(config.name, 'client.rbd');
  t.strictSame(config.settings, {
    ms_tcp_nodelay: false,
    mon_host: '192.0.2.9',
    keyring: '/k',
    ms_bind_ipv6: true,
    ms_bind_ipv4: false,
  });
  t.match(await failure(load('', { args: ['--ms-type'] })), { message: 'command line: --ms-type needs a value' });
  t.match(await failure(load('', { name: 'osd' })), { message: /"osd" is not of the form TYPE.ID/ });
  t.match(await failure(loadConfig({ ms_type: 'async' })), { name: 'TypeError', hint: /settings/ });
  t.match(await failure(loadConfig('ceph.conf')), { name: 'TypeError', message: /\{ file \}/ });
});

t.test('metavariables', async (t) => {
  const text = `[global]\nrun dir = /run/$cluster\nkeyfile = $run_dir/$type-\${id}x/$name/$host/$ms_bind_port_max/$none\n`;
  const host = hostname().split('.')[0];
  t.equal((await load(text)).get('keyfile'), `/run/ceph/osd-3x/osd.3/${host}/7300/$none`);
  t.equal((await load('', { file: save(text, 'east.conf') })).get('run_dir'), '/run/east');
  t.equal((await load('[osd]\nms_bind_port_min = 700$id\n')).get(KEY), 7003);
});

t.test('JSON, flat or in sections', async (t) => {
  const json = { ms_type: ['async+rdma', 'async+posix'], [KEY]: 1, osd: { 'ms tcp nodelay': false, [KEY]: '2K' } };
  const config = await load('', { file: save(JSON.stringify(json, null, 2), 'ceph.json') });
  t.strictSame(config.settings, { ms_type: 'async+rdma,async+posix', [KEY]: 2000, ms_tcp_nodelay: false });
  t.hasStrict(config.origin(KEY), { line: 9, section: 'osd' });
  t.match(await failure(load('{\n"ms_tcp_nodelay": null,\n"ms_bind_port_min": 1.5}')), {
    message: /:2: ms_tcp_nodelay = null: must be true or false\n.*:3: ms_bind_port_min = 1.5/,
  });
});

t.test('all faults are reported together, each with its origin and what is allowed', async (t) => {
  const lines = [
    '[global]',
    'ms_bind_port_min = 70000',
    'ms_tcp_nodelay = maybe',
    'just words',
    'ms_type = async+rmda',
  ];
  lines.push('public_network = 192.0.2.0/33', 'mon_host = 192.0.2.300', 'ms_bind_port_max =', 'keyfile = "open');
  const error = await failure(load(lines.join('\n'), { env: { VERBLINE_MS_CLUSTER_TYPE: 'simple' } }));
  t.equal(error.code, 'ERR_VERBLINE_CONFIG');
  t.match(error.message.split('\n'), [
    /ceph.conf:2: ms_bind_port_min = '70000': must be an integer from 1 to 65535$/,
    /:3: ms_tcp_nodelay = 'maybe': must be true or false$/,
    /:4: expected "key = value"/,
    /:5: ms_type = 'async\+rmda': .*the backends are async\+posix, async\+rdma/,
    /:6: public_network = .*must be a list of subnets/,
    /:7: mon_host = .*must be a list of hosts/,
    /:8: ms_bind_port_max = '': must be/,
    /:9: the quote is not closed/,
    /^environment \(VERBLINE_MS_CLUSTER_TYPE\): ms_cluster_type = 'simple'/,
  ]);
  t.match(error.hint, /Did you mean async\+rdma\?.*removed its simple messenger/);
});

t.test("the messenger's settings are typed and checked like the rest", async (t) => {
  t.hasStrict(await load('[osd]\nms_max_message_size = 4M\n'), { settings: { ms_max_message_size: 4 * 2 ** 20 } });
  t.match((await failure(load('[osd]\nms_max_backoff = 5m\n'))).message, /:2: ms_max_backoff = '5m': must be a number/);
});

t.test('keys that do nothing', async (t) => {
  const heard = [];
  const lines = ['[global]', 'osd pool default size = 2', 'ms_tpye = async', 'ms_async_op_threads = 3', '[osd]'];
  lines.push('ms_async_op_threads = 5', 'ms_compress_secure = true', 'public_netwrok = x', 'rgw_anything = 1');
  lines.push('mon_host = mon-a', 'auth_cluster_required = cephx', 'keyring = /k', 'ms_initial_backoff = 1');
  const config = await load(lines.join('\n'), { onWarning: (warning) => heard.push(warning) });
  t.strictSame(heard, config.warnings);
  t.equal(heard.length, 4);
  t.match(heard, [
    { code: 'VERBLINE_UNKNOWN_SETTING', message: /:3: ms_tpye .* did you mean ms_type\?/ },
    { code: 'VERBLINE_NO_EFFECT', message: /:6: ms_async_op_threads has no effect/ },
    { code: 'VERBLINE_NO_EFFECT', message: /ms_compress_secure/ },
    { message: /did you mean public_network\?/ },
  ]);
  t.equal(config.get('osd_pool_default_size'), '2');
  t.equal(config.get('never_heard_of'), undefined);
});

t.test('hostile files are refused', async (t) => {
  const names = Array.from({ length: 26 }, (_, index) => `v_${String.fromCharCode(97 + index)}`);
  const laughs = names.map((name, index) => `${name} = ${index ? `\${${names[index - 1]}}`.repeat(10) : 'ha'}`);
  const chain = Array.from({ length: 200 }, (_, index) => `${'v'.repeat(index + 1)} = $${'v'.repeat(index + 2)}`);
  const cases = [
    ['#'.repeat(2 ** 20 + 1), /larger than the limit of 1 MiB/],
    ['[global]\nkeyfile = $keyring\nkeyring = x$keyfile\n', /:2: keyfile: .*loop: \$keyfile -> \$keyring -> \$keyfile/],
    [`[global]\n${laughs.join('\n')}\nkeyfile = $v_z\n`, /expand to more than the limit/],
    [`[global]\n${chain.join('\n')}\n`, /nested more than 32 deep/],
    ['x\n'.repeat(400_000), /:50: expected.*\nand 399950 more$/],
    [Buffer.from([0x7f, 69, 76, 70, 0, 0]), /is not text/],
    [`[global]\nms_type = ${' '.repeat(500_000)}x${' '.repeat(400_000)}x\n`, /ms_type: .*limit of 16 KiB/],
    [`[global]\nmon_host = ${'['.repeat(16_000)}\n`, /mon_host/],
  ];
  for (const [content, message] of cases) t.match(await failure(load(content)), { code: /^ERR_VERBLINE/, message });
  t.match(await failure(loadConfig({ file: '/dev/zero' })), { message: /larger than/ });
  t.strictSame((await load('#'.repeat(2 ** 20))).settings, {});
});

t.test('a secret is in no error, warning or log line', async (t) => {
  const secret = 'AQBsecretsecret';
  const texts = [`key ${secret}`, `key = "${secret}`, `{"key": ${secret}}`, `{"key": {"a": "${secret}"}, "x"}`];
  texts.push(`key = ${secret}\nms_bind_port_min = $key`, `{"osd": {"key": {"is": "${secret}"}}}`);
  for (const text of texts) t.notMatch(inspect(await failure(load(text)), { showHidden: true, depth: 9 }), secret);
  t.notMatch(inspect(await failure(load('', { env: { CEPH_ARGS: `--key= ${secret}` } }))), secret);
  const config = await load(`key = ${secret}==\n`);
  t.notMatch(inspect(config) + JSON.stringify(config), secret);
  t.equal(config.get('key'), `${secret}==`);
});

t.test('the reader alone knows no backend', async (t) => {
  const config = await readConfig({ file: save(`[client]\n${KEY} = many\n`), env: {} });
  t.strictSame([config.get(KEY), config.keys()], ['many', []]);
});
