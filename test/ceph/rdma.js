// What must hold against a real monitor on either RDMA device.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createTransport } from 'verbline';
import { bin, node, start } from '../cli/processes.js';
import { asOrdinaryUser } from '../lab/devices.js';
import { eventually } from '../wait.js';
import { losesNothing, sameStatus, sameValues } from './agreement.js';
import { startCluster } from './cluster.js';

const fewReceives = { ms_async_rdma_queue_depth: 16 };
const wireAlone = { ...fewReceives, ms_async_rdma_wire: 'ceph', ms_connection_ready_timeout: 120 };
const dropPrivileges = fileURLToPath(new URL('fixtures/drop-privileges.js', import.meta.url));

export async function testOnDevice(t, { type, host, settings }) {
  const onlyPublic = { ms_public_type: 'async+rdma', ...settings, mon_config_key_max_entry_size: 16 * 1024 * 1024 };
  const cluster = await startCluster(t, { host, settings: onlyPublic });
  for (const path of [dirname(cluster.folder), cluster.folder, cluster.keyring]) chmodSync(path, 0o755);

  await t.test('status agrees with ceph -s', async (t) => {
    t.match((await cluster.connect(t)).session, { type, auth: 'cephx', mode: 'secure' });
    await sameStatus(t, cluster);
  });

  await t.test('values cross between us and ceph', (t) => sameValues(t, cluster));

  const value = randomBytes(1024 * 1024);
  await t.test('a burst of commands, and a value of many chunks, need no reconnect', async (t) => {
    const client = await cluster.connect(t, { ms_mon_client_mode: 'crc' });
    client.on('disconnect', (error) => t.error(error));
    await client.command({ prefix: 'config-key set', key: 'large' }, { input: value });
    t.ok((await client.command({ prefix: 'config-key get', key: 'large' })).output.equals(value));
    const replies = await Promise.all(Array.from({ length: 200 }, () => client.command({ prefix: 'fsid' })));
    t.strictSame([...new Set(replies.map(({ output }) => output.toString().trim()))], [cluster.fsid]);
  });

  await t.test(
    'replies that outrun the receives wait on RoCE, cost a reconnect on iWARP, and all arrive',
    async (t) => {
      const client = await cluster.connect(t, fewReceives);
      const losses = [];
      client.on('disconnect', (error) => losses.push(error.code));
      const replies = Array.from({ length: 3 }, () => client.command({ prefix: 'config-key get', key: 'large' }));
      await setImmediate();
      // This process stands still until the monitor has answered a later client.
      execFileSync(process.execPath, [bin, 'ceph', 'ping', '-c', cluster.conf]);
      for (const { output } of await Promise.all(replies)) t.ok(output.equals(value));
      t.strictSame([...new Set(losses)], type === 'async+iwarp' ? ['ECONNRESET'] : []);
    },
  );

  await t.test('a reply of 6 MiB arrives by default, and on iWARP fails soon where it cannot', async (t) => {
    const [client, short] = [await cluster.connect(t), await cluster.connect(t, fewReceives)];
    client.on('disconnect', (error) => t.error(error));
    const input = Buffer.alloc(6 * value.length, value);
    await client.command({ prefix: 'config-key set', key: 'huge' }, { input });
    const get = (from) => from.command({ prefix: 'config-key get', key: 'huge' });
    t.ok((await get(client)).output.equals(input));
    if (type !== 'async+iwarp') return;
    const [refused, behind] = await Promise.allSettled([get(short), short.command({ prefix: 'fsid' })]);
    // It may also get through, if this process happens to keep up.
    if (refused.value) t.ok(refused.value.output.equals(input));
    else t.match(refused.reason, { code: 'ERR_VERBLINE_MESSAGE_TOO_LARGE', hint: /locked memory/ });
    t.match(String(behind.value?.output), cluster.fsid, 'the command behind it is answered');
  });

  await t.test('a hunt and a ping fit the 8 MiB of an ordinary user', async (t) => {
    const thrice = Array(3).fill(`v2:${host}:${cluster.ports[0]}`).join(',');
    const [program, ...args] = [...asOrdinaryUser, process.execPath, bin, 'ceph', 'ping', 'mon.a', '-c', cluster.conf];
    const outcome = await start(program, [...args, '--mon-host', thrice]).ended;
    t.match(outcome, { status: 0, stdout: `over ${type}`, stderr: /^$/ });
  });

  for (const early of ['close', 'keep']) {
    await t.test(`with only ms_public_type set: monmap as root, ${early} that client, setuid, command`, async (t) => {
      const { status, stdout, stderr } = await node([dropPrivileges, cluster.conf, early]);
      t.strictSame({ status, stderr }, { status: 0, stderr: '' });
      t.strictSame(
        JSON.parse(stdout),
        [0, 65534].map((uid) => ({ fsid: cluster.fsid, type, uid })),
      );
    });
  }

  await t.test(
    'the wire alone: it dials, ends both directions at once, frees its memory, and cannot listen',
    async (t) => {
      const transport = await createTransport(type, wireAlone);
      t.teardown(() => transport.close());
      await t.rejects(transport.listen({ host }), { code: 'ERR_VERBLINE_DIAL_ONLY' });
      const list = await createTransport(`${type},async+posix`, wireAlone);
      t.match((await list.listen({ host })).addresses(), { length: 1, 0: { type: 'async+posix' } });
      await list.close();
      const connection = await transport.connect({ host, port: cluster.ports[0] });
      t.equal(connection.stats().rdma.peakWindowBytes, 16 * 128 * 1024);
      let heard = '';
      for await (const chunk of connection) {
        heard += chunk.toString('latin1');
        connection.end();
      }
      t.match(heard, /^ceph v2\n/);
      await eventually(() => transport.stats().rdma.pinnedBytes === 0);

      const rude = await transport.connect({ host, port: cluster.ports[0] });
      rude.write('these bytes are no banner of msgr2');
      await t.rejects(rude.toArray(), { code: 'ECONNRESET' }, "Ceph's close is a reset");
    },
  );

  await t.test("every dial gets Ceph's banner, though Ceph speaks first", async (t) => {
    const transport = await createTransport(type, wireAlone);
    t.teardown(() => transport.close());
    for (let dial = 0; dial < 20; dial++) {
      const connection = await transport.connect({ host, port: cluster.ports[0] });
      t.match(String((await once(connection, 'data'))[0]), /^ceph v2/);
      connection.destroy();
    }
  });

  await t.test('a wrong ms_type at either end is named as that', async (t) => {
    const code = 'ERR_VERBLINE_TYPE_MISMATCH';
    await t.rejects(cluster.connect(t, { ms_public_type: 'async+posix' }), { code, hint: /async\+rdma/ });
    const onTcp = await startCluster(t, { host, auth: 'none' });
    await t.rejects(onTcp.connect(t, { ms_type: type }), { code, message: /over TCP/, hint: /async\+posix/ });
    const listed = await onTcp.connect(t, { ms_type: `${type},async+posix` }, { onWarning() {} });
    t.equal(listed.session.type, 'async+posix', 'a list falls back on the same port');
  });

  await t.test('a restart of the monitor in a run of commands loses none', async (t) => {
    const client = await cluster.connect(t);
    const restart = (name) => cluster.kill(name).then(() => cluster.launch(name));
    await losesNothing(t, { kill: restart }, client, 30);
  });
}
