// The options of the listening commands, on any backend.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flagsFor, scratch, stopDaemon, until, verbline } from './processes.js';

export const read = (file) => readFileSync(file, 'utf8');

export function testDaemon(t, setup) {
  const flags = flagsFor(setup);
  const launch = async (t, ...args) => {
    const run = await verbline(['perf', ...flags, '--json', '--listen', '--host', setup.host, '--daemonize', ...args]);
    const announced = run.status === 0 ? JSON.parse(run.stdout) : {};
    if (announced.pid) t.teardown(() => stopDaemon(announced.pid, 'SIGKILL'));
    return { ...run, ...announced };
  };
  const ping = ({ host, port }) => verbline(['ping', ...flags, `${host}:${port}`, '--count=1', '--size=2M']);

  t.test(`${setup.name}: a daemon serves, reports a failed start, and stops on SIGTERM`, async (t) => {
    const folder = scratch();
    const [pidFile, logFile] = [join(folder, 'pid'), join(folder, 'log')];
    writeFileSync(pidFile, '999999999\n');
    const daemon = await launch(t, '--port=0', '--pid-file', pidFile, '--log-file', logFile);
    t.match(daemon, { status: 0, type: setup.type });
    t.equal(read(pidFile), `${daemon.pid}\n`, 'a stale pid file is taken over');
    t.match(await ping(daemon), { status: 0 });

    t.match(await launch(t, '--port', daemon.port), { status: 1, stderr: /EADDRINUSE[\s\S]*before it was ready/ });
    t.match(await launch(t, '--port=0', '--pid-file', pidFile), { status: 1, stderr: /still running/ });
    t.equal(read(pidFile), `${daemon.pid}\n`);

    await stopDaemon(daemon.pid);
    t.notOk(existsSync(pidFile));
    await until(() => /"listening".*\n.*"stopping"/.test(read(logFile)), 'the stop is logged');
  });

  t.test(`${setup.name}: --setuser and --setgroup`, { skip: process.getuid() !== 0 && 'needs root' }, async (t) => {
    const pidFile = join(scratch(), 'pid');
    const daemon = await launch(t, '--port=0', '--setuser=nobody', '--setgroup=daemon', '--pid-file', pidFile);
    t.match(read(`/proc/${daemon.pid}/status`), /^Uid:(\t65534){4}\nGid:(\t1){4}\n.*\nGroups:\t1 *\n/m);
    t.match(await ping(daemon), { status: 0 });
    await stopDaemon(daemon.pid);
    t.equal(read(pidFile), '', 'a pid file that can no longer be removed is emptied');
  });
}
