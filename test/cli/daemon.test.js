import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { read, testDaemon } from './daemon.js';
import { isRunning, listening, loopback, node, scratch, start, stopDaemon, until, verbline } from './processes.js';

const program = fileURLToPath(new URL('fixtures/daemon.js', import.meta.url));
const pidIn = ({ stdout }) => Number(/pid (\d+)/.exec(stdout)[1]);

t.test('output reaches the terminal until ready(), and the log always', async (t) => {
  const log = join(scratch(), 'log');
  const run = await node([program, 'serve', log]);
  const pid = pidIn(run);
  t.teardown(() => stopDaemon(pid, 'SIGKILL'));
  t.has(run, { status: 0, stdout: `pid ${pid}\n`, stderr: 'starting\n' });
  t.equal(read(`/proc/${pid}/stat`).split(') ')[1].split(' ')[3], String(pid), 'it leads a session');
  await stopDaemon(pid, 'SIGUSR2');
  await until(() => read(log).includes('Error: last words'), 'the crash is logged');
  for (const line of [`pid ${pid}\n`, 'starting\n', 'serving\n']) t.match(read(log), line);
  t.notMatch(read(log), '\0');
});

t.test("the parent's status is that of a copy that never gets ready", async (t) => {
  t.match(await node([program, 'exit']), { status: 7, stderr: /^starting\n.*exited with 7/ });
  t.match(await node([program, 'throw']), { status: 1, stderr: /Error: no such pool/ });
  t.match(await node([program, 'crash']), { status: 137, stderr: /died of SIGKILL/ });
  t.match(await node([program, 'hang']), { status: 1, stderr: /did not call ready\(\) within 100 ms/ });
  t.match(await node([program, 'serve', join(scratch(), 'no/log')]), { status: 1, stderr: /Cannot open the log file/ });
});

t.test('Ctrl-C during start-up ends the copy too', async (t) => {
  const running = start(process.execPath, [program, 'wait'], { detached: true });
  const [, pid] = await running.said(/pid (\d+)\n/);
  process.kill(-running.child.pid, 'SIGINT');
  t.match(await running.ended, { stderr: /died of SIGINT/ });
  t.notOk(isRunning(pid));
});

const hasNotify = ['systemd-notify', 'perl'].every((tool) => spawnSync(tool, ['--version']).status === 0);

t.test("ready() notifies with the daemon's pid", { skip: !hasNotify && 'needs systemd-notify and perl' }, async (t) => {
  const socket = join(scratch(), 'notify');
  const receiver = `use IO::Socket::UNIX; $| = 1; $s = IO::Socket::UNIX->new(Type => SOCK_DGRAM, Local => $ARGV[0]) or die;
    print "bound\\n"; print "$m\\n" while defined $s->recv($m, 999)`;
  const manager = start('perl', ['-e', receiver, socket]);
  t.teardown(() => manager.stop());
  await manager.said(/bound/);
  const run = await node([program, 'serve'], { env: { NOTIFY_SOCKET: socket } });
  t.teardown(() => stopDaemon(pidIn(run), 'SIGKILL'));
  t.equal(run.status, 0);
  t.equal((await manager.said(/READY=1\nMAINPID=(\d+)\n/))[1], String(pidIn(run)));
});

t.test('a notice that cannot be sent fails the start', async (t) => {
  const env = { NOTIFY_SOCKET: join(scratch(), 'absent') };
  t.match(await node([program, 'serve'], { env }), { status: 1, stderr: /ERR_VERBLINE_NOTIFY/ });
});

testDaemon(t, loopback);

t.test('in the foreground, the log file gets the messages and the last error', async (t) => {
  const log = join(scratch(), 'log');
  const server = await listening(t, ['ping', '--listen=0', '--log-file', log]);
  t.match(await verbline(['ping', '--listen', server.at, '--log-file', log]), { status: 1 });
  t.match(await server.stop('SIGINT'), { status: 0 });
  t.match(read(log), /"listening"[\s\S]*EADDRINUSE[\s\S]*"stopping"/);
});

t.test('a wrong pid file or user is refused, and nothing is lost', async (t) => {
  const [notes, link, pidFile] = ['notes', 'link', 'pid'].map((name) => join(scratch(), name));
  writeFileSync(notes, 'my notes');
  symlinkSync(pidFile, link);
  const listen = (...args) => verbline(['perf', '--listen=0', ...args]);
  t.match(await listen('--pid-file', notes), { status: 1, stderr: /not a pid file/ });
  t.equal(read(notes), 'my notes');
  t.match(await listen('--pid-file', link), { status: 1, stderr: /ERR_VERBLINE_PID_FILE/ });
  t.match(await listen('--pid-file', pidFile, '--setuser=no-such-user'), { status: 1, stderr: /no user no-such-user/ });
  t.notOk(existsSync(pidFile));
});
