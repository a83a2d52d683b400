// What we and Ceph's own command must agree on, over any transport.
import { randomBytes } from 'node:crypto';

const essentials = ({ fsid, quorum, quorum_names, health }) => ({ fsid, quorum, quorum_names, health });

export async function sameStatus(t, cluster, flags = []) {
  // A new cluster raises its first warnings some seconds after its start, perhaps between two readings.
  const client = await cluster.connect(t);
  const health = async () => (await client.command({ prefix: 'health', format: 'json' })).output.toString();
  for (let changes = 0; changes < 5; changes++) {
    const before = await health();
    const ours = await cluster.verbline(['status', '--json', ...flags]);
    const theirs = JSON.parse(await cluster.ceph(['-s', '-f', 'json'], /"progress_events":\{\}\}/));
    if ((await health()) !== before) continue;
    t.match(ours, { status: 0, signal: null, stderr: /^$/ }, 'exits by itself, and warns of nothing');
    t.strictSame(essentials(JSON.parse(ours.stdout)), essentials(theirs));
    t.equal(theirs.fsid, cluster.fsid);
    return;
  }
  t.fail("the cluster's health keeps changing");
}

export async function sameValues(t, cluster) {
  const [ours, theirs] = [0, 1].map(() => randomBytes(60 * 1024).fill('<end>', 60 * 1024 - 5));
  const command = (prefix, key) => ['command', JSON.stringify({ prefix, key })];
  const stored = await cluster.verbline([...command('config-key set', 'ours'), '-i', '-'], { input: ours });
  t.match(stored, { status: 0, stderr: 'set ours' });
  t.ok(
    (await cluster.ceph(['config-key', 'get', 'ours'], /<end>/)).equals(ours),
    'ceph reads the 60 KiB that we wrote',
  );
  await cluster.ceph(['config-key', 'set', 'theirs', '-i', '-'], /set theirs/, theirs);
  const { bytes } = await cluster.verbline(command('config-key get', 'theirs'));
  t.ok(bytes.equals(theirs), 'we read the 60 KiB that ceph wrote');
}

/** Kills the monitor in use with commands both in flight and waiting, and gives its name. */
export async function losesNothing(t, cluster, client, count) {
  const victim = client.session.name;
  const keys = Array.from({ length: count }, (_, index) => `run/${victim}/${index}`);
  const set = (key) => client.command({ prefix: 'config-key set', key }, { input: key, timeout: 300_000 });
  const events = [];
  let answered = 0;
  client.once('disconnect', () => events.push(['disconnect', answered]));
  client.once('reconnect', () => events.push(['reconnect']));
  await Promise.all(keys.map((key) => set(key).then(() => ++answered === 5 && cluster.kill(victim))));
  t.strictSame(
    events.map(([event]) => event),
    ['disconnect', 'reconnect'],
  );
  t.ok(events[0][1] < count, `mon.${victim} died after ${events[0][1]} of ${count} answers`);
  const stored = (await client.command({ prefix: 'config-key dump', key: `run/${victim}/` })).json();
  t.strictSame(stored, Object.fromEntries(keys.map((key) => [key, key])));
  return victim;
}
