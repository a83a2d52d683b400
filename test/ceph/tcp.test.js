import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import t from 'tap';
import { createTransport } from 'verbline';
import { connectMonitors } from 'verbline/ceph';
import { createMessenger } from 'verbline/messenger';
import { verbline } from '../cli/processes.js';
import { ownPorts } from '../ports.js';
import { sameStatus, sameValues } from './agreement.js';
import { run, startCluster } from './cluster.js';

const [open, locked] = await Promise.all([startCluster(t, { auth: 'none' }), startCluster(t)]);
const adminKey = /\[client\.admin\]\s+key = (\S+)/.exec(readFileSync(locked.keyring, 'utf8'))[1];
const strangeKey = (await run('ceph-authtool', ['--gen-print-key'])).toString().trim();
const nowhere = join(locked.folder, 'missing.keyring');

for (const [cluster, auth, mode] of [
  [open, 'none', 'crc'],
  [locked, 'cephx', 'crc'],
  [locked, 'cephx', 'secure'],
]) {
  await t.test(`status agrees with ceph -s, with auth ${auth} in ${mode} mode`, async (t) => {
    const { session } = await cluster.connect(t, { ms_mon_client_mode: mode });
    t.strictSame(session, { name: 'a', address: `127.0.0.1:${cluster.ports[0]}`, type: 'async+posix', auth, mode });
    await sameStatus(t, cluster, ['--ms-mon-client-mode', mode]);
  });
}

await t.test("a monitor passes over a messenger's greeting, and sends its map", async (t) => {
  const transport = await createTransport();
  const messenger = await createMessenger(transport, { name: 'cache.0', policy: 'lossy_client' });
  t.teardown(() => messenger.close().then(() => transport.close()));
  const session = messenger.connect(`127.0.0.1:${open.ports[0]}`);
  const [GET_MONMAP, MONMAP] = [5, 4];
  const [[{ type }]] = await Promise.all([
    once(messenger, 'message'),
    session.send({ type: GET_MONMAP }),
    session.flush(),
  ]);
  t.equal(type, MONMAP);
});

await t.test('values cross between us and ceph', (t) => sameValues(t, locked));

await t.test('commands, pings and the monmap', async (t) => {
  const client = await locked.connect(t);
  const addresses = [{ protocol: 'v2', host: '127.0.0.1', port: locked.ports[0] }];
  t.match(client.monmap, { fsid: locked.fsid, monitors: [{ name: 'a', rank: 0, addresses }] });
  const pings = await Promise.all([client.ping(), client.ping({ monitor: 'mon.a' }), client.ping()]);
  for (const ping of pings)
    t.match(ping, { mon_status: { name: 'a', state: 'leader' }, health: { status: /^HEALTH/ } });
  t.match((await client.tell('a', { prefix: 'mon_status' })).json(), { name: 'a', quorum: [0] });

  const input = new Uint16Array(Uint8Array.from(Buffer.from('..typed!')).buffer).subarray(1);
  await client.command({ prefix: 'config-key set', key: 'typed' }, { input });
  t.equal(String((await client.command({ prefix: 'config-key get', key: 'typed' })).output), 'typed!');

  await t.rejects(client.command({ prefix: 'config-key get', key: 'absent' }), { code: 'ENOENT', result: -2 });
  await t.rejects(client.command({ prefix: 'no such thing' }), { code: 'EINVAL', message: /not known/ });
  await t.rejects(client.ping({ monitor: 'mon.z' }), { code: 'ENOENT', hint: /mon\.a/ });
  await t.rejects(client.command('status'), { code: 'ERR_INVALID_ARG_TYPE' });
  await t.rejects(client.command({ prefix: 'fsid' }, { signal: AbortSignal.abort() }), { name: 'AbortError' });
  const plain = await client.command({ prefix: 'fsid' });
  t.throws(() => plain.json(), { code: 'ERR_VERBLINE_NOT_JSON' });

  const changed = once(client, 'monmap');
  const { epoch } = client.monmap;
  await client.command({ prefix: 'mon set-weight', name: 'a', weight: 7 });
  t.ok((await changed)[0].epoch > epoch, 'follows the monmap');

  const pending = t.rejects(client.command({ prefix: 'status' }), { code: 'ERR_VERBLINE_CLOSED' });
  await Promise.all([client.close(), client.close(), pending]);
  await t.rejects(client.ping(), { code: 'ERR_VERBLINE_CLOSED' });
});

await t.test("a command's input is the caller's again as soon as the call returns", async (t) => {
  const client = await locked.connect(t);
  const input = Buffer.from('first');
  const stored = client.command({ prefix: 'config-key set', key: 'reused' }, { input });
  input.write('other');
  await stored;
  t.equal(String((await client.command({ prefix: 'config-key get', key: 'reused' })).output), 'first');
});

await t.test('a command that is too large, or one too many, costs no other', async (t) => {
  const client = await locked.connect(t, { ms_max_message_size: '64K' });
  const large = client.command({ prefix: 'config-key set', key: 'large' }, { input: Buffer.alloc(65 * 1024) });
  await t.rejects(large, { code: 'ERR_VERBLINE_MESSAGE_TOO_LARGE' });
  const flood = Array.from({ length: 16384 }, () => client.command({ prefix: 'fsid' }).catch(({ code }) => code));
  await t.rejects(client.command({ prefix: 'fsid' }), { code: 'ERR_VERBLINE_BACKLOG' });
  t.equal((await flood[0]).output.toString().trim(), locked.fsid);
  await client.close();
  t.equal(await flood.at(-1), 'ERR_VERBLINE_CLOSED');
});

await t.test('the key may come from a setting, a keyfile or a later keyring, and a host may be a name', async (t) => {
  const keyfile = join(locked.folder, 'admin.key');
  writeFileSync(keyfile, `${adminKey}\n`);
  const base = { mon_host: `v2:localhost:${locked.ports[0]}`, keyring: nowhere };
  for (const source of [{ key: adminKey }, { keyfile }, { keyring: `${nowhere}, ${locked.keyring}` }]) {
    const client = await connectMonitors({ ...base, ...source });
    t.match(client.session, { name: 'a', auth: 'cephx', mode: 'secure' });
    t.notMatch(inspect(client, { depth: 20, showHidden: true }), adminKey);
    await client.close();
  }
});

await t.test('a cluster without cephx needs no keyring, and is reached with one too', async (t) => {
  for (const keyring of [nowhere, open.keyring]) {
    t.equal((await open.connect(t, { keyring, auth_client_required: 'cephx, none' })).session.auth, 'none');
  }
});

await t.test('ms_crc_data = false, at which Ceph 18 and later send no checksums', async (t) => {
  const cluster = await startCluster(t, { settings: { ms_crc_data: false } });
  for (const mode of ['crc', 'secure']) {
    const client = await cluster.connect(t, { ms_mon_client_mode: mode });
    t.match(String((await client.command({ prefix: 'fsid' })).output), cluster.fsid, mode);
  }
  if (/version 16/.test(await run('ceph-mon', ['--version']))) return;
  await t.rejects(cluster.connect(t, { ms_crc_data: true }), { code: 'ERR_VERBLINE_CORRUPT', hint: /ms_crc_data/ });
});

await t.test('a stale auth_supported does not hide a key, and a user with no caps hears of them', async (t) => {
  t.equal((await locked.connect(t, { auth_supported: 'none' })).session.auth, 'cephx');
  const strict = { auth_supported: 'cephx', auth_client_required: 'cephx, none' };
  await t.rejects(open.connect(t, strict), { code: 'ERR_VERBLINE_AUTH_METHOD' }, 'it never adds the method none');
  const admin = await locked.connect(t);
  const made = await admin.command({
    prefix: 'auth get-or-create-key',
    entity: 'client.bare',
    caps: ['osd', 'allow r'],
  });
  await t.rejects(locked.connect(t, { key: String(made.output).trim() }, { name: 'client.bare' }), {
    hint: /no mon caps/,
  });
});

await t.test('each mistake has its own error, and none shows a key', async (t) => {
  const [closedPort] = await ownPorts(1);
  const damaged = join(locked.folder, 'damaged.keyring');
  writeFileSync(damaged, `[client.admin]\nkey = ${adminKey.slice(0, 30)}\n`);
  const either = { auth_client_required: 'cephx, none' };
  const mistakes = [
    [locked, { key: strangeKey, ...either }, 'ERR_VERBLINE_AUTH', /rejected the key of client\.admin from the setting/],
    [locked, { key: adminKey }, 'ERR_VERBLINE_AUTH', /rejected the key of client\.nobody/, 'client.nobody'],
    [locked, { keyring: nowhere }, 'ERR_VERBLINE_KEYRING', /no keyring for client\.admin\n.*missing\.keyring/],
    [locked, { keyring: nowhere, ...either }, 'ERR_VERBLINE_KEYRING', /requires cephx\. There is no keyring/],
    [locked, {}, 'ERR_VERBLINE_KEYRING', /no key for client\.nobody, only for .*client\.admin/, 'client.nobody'],
    [locked, { keyring: damaged }, 'ERR_VERBLINE_KEYRING', /damaged\.keyring:2 is not a cephx AES key/],
    [locked, { auth_client_required: 'none' }, 'ERR_VERBLINE_AUTH_METHOD', /takes cephx .* we offer none/],
    [open, { auth_client_required: 'cephx' }, 'ERR_VERBLINE_AUTH_METHOD', /takes none .* we offer cephx/],
    [open, { ...either, ms_mon_client_mode: 'secure' }, 'ERR_VERBLINE_AUTH_METHOD', /offer cephx in secure mode/],
    [open, { ms_mon_client_mode: 'secure' }, 'ERR_VERBLINE_CONFIG', /no way to log in/],
    [open, { mon_host: '', mon_dns_srv_name: '' }, 'ERR_VERBLINE_CONFIG', /mon_host is not set in .*ceph\.conf/],
    [open, { mon_host: `v2:127.0.0.1:${closedPort}` }, 'ECONNREFUSED', String(closedPort)],
  ];
  for (const [cluster, settings, code, message, name] of mistakes) {
    const error = await cluster.connect(t, settings, { name }).catch((failure) => failure);
    t.match(error, { code: new RegExp(`^${code}$`), message, hint: /\w/ });
    const shown = inspect(error, { depth: 20 });
    t.notOk([adminKey, strangeKey].some((key) => shown.includes(key.slice(10, 30))));
  }
});

await t.test('a monitor that speaks only v1 is named as that, however it is listed', async (t) => {
  const old = await startCluster(t, { auth: 'none', protocol: 'v1', settings: { ms_bind_msgr2: false } });
  const [closedPort] = await ownPorts(1);
  const at = `127.0.0.1:${old.ports[0]}`;
  for (const mon_host of [`v1:${at}`, at, `[v2:127.0.0.1:${closedPort},v1:${at}]`]) {
    await t.rejects(old.connect(t, { mon_host }), { code: 'ERR_VERBLINE_MSGR_V1', message: at, hint: /enable-msgr2/ });
  }
});

await t.test('the command', async (t) => {
  const debug = { env: { NODE_DEBUG: 'verbline' } };
  const outcomes = await Promise.all([
    locked.verbline(['status']),
    locked.verbline(['ping'], debug),
    locked.verbline(['ping', 'mon.*', '--json']),
    locked.verbline(['command', '{"prefix": "fsid"}', '--json', '--id', 'admin']),
    locked.verbline(['command', 'version', '--tell', 'mon.a']),
    locked.verbline(['command', '{"prefix": "config-key get", "key": "absent"}']),
    locked.verbline(['command', '{prefix: status}']),
    locked.verbline(['status', '--key', strangeKey], debug),
    verbline(['config', 'show', '--all', '-c', locked.conf, '--key', adminKey]),
  ]);
  t.match(outcomes, [
    { status: 0, stdout: new RegExp(`id: +${locked.fsid}\n +health: HEALTH_`) },
    { status: 0, stdout: /^mon\.a is leader, HEALTH_\w+: .* \(auth cephx, mode secure\)\n$/, stderr: 'ceph:session' },
    { status: 0, stdout: /^\{"health":.*"mon_status":\{"name":"a"/ },
    { status: 0, stdout: `{"fsid":"${locked.fsid}"}` },
    { status: 0, stdout: /"release": "\w+"/ },
    { status: 1, stderr: /"config-key get" failed: .*\(ENOENT\)\n {2}hint: / },
    { status: 2, stderr: /not a JSON object with a prefix/ },
    { status: 1, stderr: /rejected the key .*\(ERR_VERBLINE_AUTH\)/ },
    { status: 0, stdout: /\nkey +\(hidden\)/ },
  ]);
  const said = outcomes.map(({ stdout, stderr }) => stdout + stderr).join('');
  t.notOk(said.includes(adminKey) || said.includes(strangeKey), 'prints no key');
});
