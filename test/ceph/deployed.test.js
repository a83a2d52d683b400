// Each file here is one with which Ceph's own client reaches the monitor. DNS is in dns.lab.js.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import t from 'tap';
import { loadConfig } from 'verbline';
import { connectMonitors } from 'verbline/ceph';
import { scratch, verbline } from '../cli/processes.js';
import { ownPorts } from '../ports.js';
import { run, startCluster } from './cluster.js';

const cluster = await startCluster(t, { protocol: 'both' });
const [v2, v1, closed] = [...cluster.ports, ...cluster.v1Ports, ...(await ownPorts(1))].map(
  (port) => `127.0.0.1:${port}`,
);

function save(text) {
  const file = join(scratch(), 'ceph.conf');
  writeFileSync(file, `[global]\nkeyring = ${cluster.keyring}\nmon dns srv name =\n${text}\n`);
  return file;
}

async function connect(t, text, name) {
  const config = await loadConfig({ file: save(text), name, env: {}, onWarning() {} });
  const client = await connectMonitors(config, { timeout: 120_000 });
  t.teardown(() => client.close());
  return client;
}

const FILES = {
  'a v1 address': `mon host = v1:${v1}`,
  'the v1 port with no prefix': `mon host = ${v1}`,
  'mon addr in a section': `[mon.a]\nmon addr = ${v1}`,
  'mon addr with a prefix': `[mon.gone]\nmon addr = ${closed}\n[mon.a]\nmon_addr = v2:${v2}`,
  'mon_host before sections': `mon host = v2:${v2}\n[mon.a]\nmon addr = ${closed}`,
  'a monmap file before mon_host': `monmap = ${cluster.monmap}\nmon host = v2:${closed}`,
  'mon_host_override before a monmap file': `monmap = /nonexistent\nmon host override = v2:${v2}`,
  'auth_supported before auth_client_required': `mon host = v2:${v2}\nauth supported = cephx\nauth client required = none`,
  'vectors with nothing between them': `mon host = [v2:${v2}][v1:${v1}]`,
  'a range of ports that no daemon could use': `mon host = v2:${v2}\nms bind port min = 7400\nms bind port max = 7300`,
  'no limit on the hunt': `mon host = v2:${v2}\nmon client hunt parallel = 0`,
};

for (const [what, text] of Object.entries(FILES)) {
  await t.test(what, async (t) => {
    // Ceph 20 has no auth_supported.
    if (process.env.VERBLINE_SCENARIOS === 'full' && !(process.env.CEPH_PYTHON && what.startsWith('auth_supported'))) {
      t.match(
        String(await run('ceph', ['-c', save(text), '--connect-timeout', '60', 'fsid'])),
        cluster.fsid,
        'by ceph',
      );
    }
    const client = await connect(t, text);
    t.match(client.session, { address: v2, auth: 'cephx', mode: 'secure' });
    t.equal((await client.command({ prefix: 'fsid', format: 'json' })).json().fsid, cluster.fsid);
  });
}

await t.test('a bad value is a warning, unless it says whom to dial or how', async (t) => {
  const file = save(`mon host = v2:${v2}\nms tcp nodelay = perhaps\nms cluster type = async+dpdk`);
  const { status, stdout, stderr } = await verbline(['ceph', 'command', 'fsid', '-c', file]);
  t.match(
    { status, stdout, stderr },
    { status: 0, stdout: cluster.fsid, stderr: /conf:5: .*BAD_VALUE.*conf:6: .*BAD_VALUE/s },
  );
  const refused = await verbline(['ceph', 'status', '-c', save(`mon host = v2:${v2}\nms mon client mode = secrue`)]);
  t.match(refused, { status: 1, stderr: /error: .*conf:5: ms_mon_client_mode/ });
});

await t.test("what Ceph passes over in a type or a list is a warning, and Ceph's short flags work", async (t) => {
  const file = save('ms type = async+other\nauth client required = cephx, other\nms mon client mode = other secure');
  t.match(await verbline(['ceph', 'command', 'fsid', '-c', file, '-m', v2, '-k', cluster.keyring]), {
    status: 0,
    stdout: cluster.fsid,
    stderr: /:4: .*async\+posix is used.*:5: .*cephx is used.*:6: .*secure is used/s,
  });
});

await t.test('a source of monitors that is named but unusable is an error, and the next is not tried', async (t) => {
  const code = 'ERR_VERBLINE_CONFIG';
  await t.rejects(connect(t, `monmap = ${cluster.keyring}\nmon host = v2:${v2}`), { code, message: /is not a monmap/ });
  await t.rejects(connect(t, '[mon.a]\nmon addr = 1.2.3'), { code, message: /conf:5: mon_addr is not an address/ });
});

await t.test('a login by the v1 port fails as clearly as one by the v2 port', async (t) => {
  await t.rejects(connect(t, `mon host = v1:${v1}\nkey = AQAAAAAAAAAAABAA${'A'.repeat(22)}==`), {
    code: 'ERR_VERBLINE_AUTH',
  });
  await t.rejects(connect(t, `mon host = v1:${v1}\nkeyring = /nonexistent`), {
    code: 'ERR_VERBLINE_KEYRING',
    message: /requires cephx/,
  });
});

await t.test("an OSD's keyring is found with its data", async (t) => {
  const admin = await connect(t, `mon host = v2:${v2}`);
  const caps = ['mon', 'allow r'];
  const folder = scratch();
  writeFileSync(
    join(folder, 'keyring'),
    (await admin.command({ prefix: 'auth get-or-create', entity: 'osd.3', caps })).output,
  );
  const settings = { mon_host: `v2:${v2}`, osd_data: folder };
  const osd = await connectMonitors(settings, { name: 'osd.3', timeout: 120_000 });
  t.equal(osd.session.auth, 'cephx');
  await osd.close();
});

await t.test('an aes256k key is offered to the monitor, and an unknown type is named', async (t) => {
  const withKey = (type, length) => {
    const key = Buffer.concat([Buffer.from([type, ...Buffer.alloc(9), length, 0]), randomBytes(length)]);
    return connect(t, `mon host = v2:${v2}\nkey = ${key.toString('base64')}`);
  };
  await t.rejects(withKey(2, 32), { code: 'ERR_VERBLINE_AUTH', hint: /does not allow aes256k keys/ });
  await t.rejects(withKey(2, 16), { code: 'ERR_VERBLINE_KEYRING', hint: /Copy it again/ });
  await t.rejects(withKey(3, 32), { code: 'ERR_VERBLINE_KEYRING', message: /type 3/ });
});

// A monitor on RoCE is silent too. It would read 65 bytes as a GID, and abort.
await t.test('a silent listener gets the banner and no more', async (t) => {
  const server = createServer().listen(0, '127.0.0.1');
  t.teardown(() => server.close());
  await once(server, 'listening');
  const stop = new AbortController();
  const settings = { mon_host: `v2:127.0.0.1:${server.address().port}`, auth_client_required: 'none' };
  const dial = t.rejects(connectMonitors(settings, { signal: stop.signal }), { name: 'AbortError' });
  const [socket] = await once(server, 'connection');
  await once(socket, 'readable');
  stop.abort();
  t.equal(Buffer.concat(await socket.toArray()).length, 26);
  await dial;
});
