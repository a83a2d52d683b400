import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import t from 'tap';
import { until } from '../cli/processes.js';
import { losesNothing } from './agreement.js';
import { startCluster } from './cluster.js';

const hastyElections = { mon_lease: 1.5, mon_election_timeout: 1.5 };
const patient = { timeout: 300_000 };
const names = ['a', 'b', 'c'];
const cluster = await startCluster(t, { names, settings: hastyElections });
const only = (name) => ({ mon_host: `v2:127.0.0.1:${cluster.ports[names.indexOf(name)]}` });
const quorumOf = async (client) => (await client.command({ prefix: 'quorum_status' }, patient)).json().quorum_names;

function hangUpsOf(t, name, count) {
  return new Promise((resolve) => {
    let seen = 0;
    const onEvent = ({ connection }) => {
      if (connection.remotePort === cluster.ports[names.indexOf(name)] && ++seen === count) resolve();
    };
    subscribe('verbline:connection:close', onEvent);
    t.teardown(() => unsubscribe('verbline:connection:close', onEvent));
  });
}

await t.test('killing the monitor in use, which leads, in a run of commands loses none', async (t) => {
  // The others are known from the monmap alone.
  const client = await cluster.connect(t, only('a'));
  t.equal(await losesNothing(t, cluster, client, 100), 'a');
  t.not(client.session?.name, 'a');

  const { status, stdout, stderr } = await cluster.verbline(['ping', 'mon.*']);
  t.match(stderr, /^verbline: error: mon\.a: .*REFUSED.*\n {2}hint: .*\n$/);
  t.match({ status, stdout }, { status: 1, stdout: /mon\.b is \w+.*\nmon\.c is/ });
});

await t.test('a ping and a tell wait for a monitor that is out of quorum, and say so if it stays out', async (t) => {
  // With mon.a dead and mon.b frozen, mon.c has no quorum. The client's own session stays with mon.b.
  const client = await cluster.connect(t, { ...only('b'), mon_client_ping_interval: 3600 });
  await cluster.freeze('b');
  let timeout = 100;
  const explained = async () => {
    timeout += 10;
    const { code, message } = await client.ping({ monitor: 'c', timeout }).catch((error) => error);
    if (code !== undefined && code !== 'ETIMEDOUT') throw new Error(message);
    return /out of quorum/.test(message);
  };
  await until(explained, 'mon.c turns a ping away');
  const pending = [client.ping({ monitor: 'c', ...patient }), client.tell('c', { prefix: 'mon_status' }, patient)];
  await Promise.race([hangUpsOf(t, 'c', 3), ...pending]);
  await t.rejects(client.ping({ monitor: 'a' }), { code: 'ECONNREFUSED' }, 'they hold up no call to another');

  cluster.thaw('b');
  cluster.launch('a');
  const [pong, told] = await Promise.all(pending);
  t.strictSame([pong.mon_status.name, told.json().name], ['c', 'c']);
  await until(async () => (await quorumOf(client)).length === 3, 'mon.a is back');
});

await t.test('a frozen monitor is left when it misses a keepalive, and passed over in a hunt', async (t) => {
  const client = await cluster.connect(t, { ...only('c'), mon_client_ping_interval: 0.1, mon_client_ping_timeout: 2 });
  const lost = once(client, 'disconnect');
  await cluster.freeze('c');
  await t.rejects(client.command({ prefix: 'fsid' }, { timeout: 50 }), { code: 'ETIMEDOUT', message: /"fsid"/ });
  t.match(String((await client.command({ prefix: 'fsid' }, patient)).output), cluster.fsid);
  t.match((await lost)[0], { code: 'ETIMEDOUT', message: /answered no keepalive/ });

  const oneByOne = { mon_client_hunt_parallel: 1, mon_client_hunt_interval: 0.3 };
  t.not((await cluster.connect(t, oneByOne)).session.name, 'c');
  await t.rejects(cluster.connect(t, only('c'), { timeout: 200 }), { code: 'ETIMEDOUT' });
  await t.rejects(cluster.connect(t, only('c'), { signal: AbortSignal.timeout(50) }), { name: 'AbortError' });
  cluster.thaw('c');
  await until(async () => (await quorumOf(client)).length === 3, 'mon.c is back');
});

await t.test('a monitor that leaves the monmap is left too', async (t) => {
  const client = await cluster.connect(t, only('c'));
  await client.command({ prefix: 'mon rm', name: 'c' }, patient);
  await until(() => client.monmap.monitors.length === 2 && client.session, 'the monmap has two monitors');
  t.match(client.session.name, /^[ab]$/);
});

await t.test('keepalives hold an idle session, and a command outlasts a restart of the only monitor', async (t) => {
  const lone = await startCluster(t, { settings: { mon_session_timeout: 2, mon_tick_interval: 1 } });
  const silent = await lone.connect(t, { mon_client_ping_interval: 3600 });
  const client = await lone.connect(
    t,
    { mon_client_ping_interval: 0.05, mon_client_hunt_interval: 0.5 },
    { onWarning: ({ message }) => t.fail(message) },
  );
  const losses = [];
  client.on('disconnect', (error) => losses.push(error));
  // The second drop of the silent client shows that the monitor has had time to drop the other.
  for (const _drop of [1, 2]) await once(silent, 'disconnect');
  t.strictSame(losses, []);

  await Promise.all([once(client, 'disconnect'), lone.kill('a')]);
  const explained = async () => /ECONNREFUSED/.test(await client.ping({ timeout: 50 }).catch(String));
  await until(explained, 'a timeout gives the reason for which the hunt fails');
  const pending = client.command({ prefix: 'fsid' }, patient);
  lone.launch('a');
  t.match(String((await pending).output), lone.fsid);
});
