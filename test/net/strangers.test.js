// A connection moves only between the two processes that TCP has joined. This runs in a network namespace of its own.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { createTransport } from 'verbline';
import { start } from '../cli/processes.js';

const [OWNER, BLOCKED, STRANGER] = [60_001, 60_002, 60_003];
const [host, port, LIST] = ['127.0.0.1', 7000, 'async+shm,async+posix'];
const [role, ...args] = process.argv.slice(2);
const settings = { ms_async_shm_allowed_uids: `${OWNER}, ${BLOCKED}` };

const roles = {
  async dial(uid, type, localPort) {
    const transport = await createTransport(type, settings, { onWarning() {} });
    process.setuid(Number(uid));
    const talk = async (connection) => `${connection.type} ${await text(connection.end('secret'))}`;
    const dialling = transport.connect({ host, port, localPort: Number(localPort ?? 0) });
    console.log(await dialling.then(talk, ({ code }) => code));
  },

  /** Waits where a dialer from this port would, and says what it is given there. */
  async pose(localPort) {
    const { loadShmAddon } = (await import('../../native/index.cjs')).default;
    const addon = loadShmAddon();
    process.setuid(STRANGER);
    const listener = addon.listen(addon.open(() => 0).handle, `verbline-shm1/${localPort}/${host}/${port}/${host}`);
    console.log('waiting');
    await text(process.stdin);
    console.log(`status ${addon.receiveStatus(addon.accept(listener))}`);
  },

  async inside() {
    const rules = ['link set lo up', 'rule add pref 100 lookup local', 'rule del pref 0'];
    rules.push(`rule add pref 10 uidrange ${BLOCKED}-${BLOCKED} ipproto tcp dport ${port} prohibit`);
    for (const rule of rules) execFileSync('ip', rule.split(' '));
    const transport = await createTransport(LIST, settings);
    const listener = await transport.listen({ host, port, allowHalfOpen: true });
    listener.on('connection', (connection) => connection.on('error', () => {}).pipe(connection));
    const run = (...words) => start(process.execPath, [process.argv[1], ...words]);
    const dial = async (...words) => (await run('dial', ...words).ended).stdout.trim();

    t.equal(await dial(OWNER, LIST), 'async+shm secret');
    t.equal(await dial(BLOCKED, LIST), 'EACCES', 'a trusted user whom the firewall stops');
    t.equal(await dial(BLOCKED, 'async+shm'), 'EACCES', 'also with no TCP in its type');
    t.equal(await dial(STRANGER, LIST), 'async+posix secret', 'another user stays on TCP');
    for (const [localPort, talk, expected] of [
      [7101, (localPort) => dial(OWNER, LIST, localPort), 'async+posix secret'],
      [7103, (localPort) => text(net.connect({ host, port, localPort }).end('secret')), 'secret'],
    ]) {
      const impostor = run('pose', localPort);
      await impostor.said(/waiting/);
      t.equal(await talk(localPort), expected, 'the connection is unharmed');
      impostor.child.stdin.end();
      t.match((await impostor.ended).stdout, /status 1/, "and whoever waits in the dialer's place is refused");
    }
    t.equal(transport.stats().accepted, 4);
    await Promise.all([once(listener, 'close'), transport.close()]);
  },
};

if (role) await roles[role](...args);
else if (process.getuid() !== 0) t.plan(0, 'only root can start processes of other users');
else
  process.exit(
    spawnSync('unshare', ['--net', process.execPath, process.argv[1], 'inside'], { stdio: 'inherit' }).status,
  );
