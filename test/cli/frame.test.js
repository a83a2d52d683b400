import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import t from 'tap';
import { commandTable } from '../../packages/cli/dist/main.js';
import { formatJson, formatProblem } from '../../packages/cli/dist/shared/report.js';
import { listening, scratch, verbline } from './processes.js';

t.test('every command has help with examples and the common options', async (t) => {
  const overview = await verbline(['--help']);
  t.equal(overview.status, 0);
  for (const name of commandTable.keys()) {
    t.match(overview.stdout, new RegExp(`^  ${name} +\\w`, 'm'));
    const { status, stdout } = await verbline([name, '--help']);
    t.equal(status, 0, name);
    t.match(stdout, /--conf[\s\S]*--name[\s\S]*--json[\s\S]*Examples:[\s\S]*verbline /, name);
  }
  t.match((await verbline(['--version'])).stdout, /^\d+\.\d+\.\d+\n$/);
});

t.test('a wrong command line exits with 2 and says what to type', async (t) => {
  const cases = [
    [[], /Commands:/],
    [['pref'], /unknown command 'pref'.*\n {2}hint: Did you mean perf\?/],
    [['perf', '--ms-tpye', 'async'], /Did you mean --ms-type\?/],
    [['perf', '--duraton=1'], /Did you mean --duration\?/],
    [['perf', '--ms-type'], /--ms-type needs a value/],
    [['perf', '--size', '1T'], /from 1 B to 64 MiB/],
    [['perf', '--daemonize'], /--daemonize is only for listening/],
    [['cat', '--listen=127.0.0.1:0', '--host=127.0.0.1'], /given twice/],
    [['cat', '--listen', '--daemonize'], /would drop what it receives/],
    [['ping', '-c', '3'], /Write --count 3/],
    [['proxy', '--listen=0'], /--connect HOST:PORT/],
  ];
  for (const [args, stderr] of cases)
    t.match(await verbline(args), { status: 2, stdout: /^$/, stderr }, args.join(' '));
});

t.test('a failure exits with 1, and gives its code and hint as text or JSON', async (t) => {
  const holder = createServer();
  await once(holder.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => holder.close());
  const stderr = /^verbline: error: listen EADDRINUSE.* \(EADDRINUSE\)\n {2}hint: Stop the program.*\n$/;
  t.match(await verbline(['perf', '--port', holder.address().port]), { status: 1, stderr });
  const failed = await verbline(['--json', '--ms-type', 'xio', 'ping']);
  t.equal(failed.status, 1);
  t.match(JSON.parse(failed.stderr).error, { code: /^ERR_VERBLINE_/, message: /xio/, hint: /async\+rdma/ });
  t.notMatch(failed.stderr, 'ms_public_type', 'which was not typed');
});

t.test('the file is read as the named daemon, and flags beat it', async (t) => {
  const file = join(scratch(), 'ceph.conf');
  writeFileSync(file, '[osd.3]\ncluster addr = 127.0.0.3\nms cluster type = async+nothing\n');
  const args = ['perf', '-l', '0', '-c', file, '--name', 'osd.3', '--network', 'cluster'];
  t.match(await verbline(args), { status: 1, stderr: /async\+nothing/ });
  writeFileSync(file, '[osd.3]\ncluster addr = 127.0.0.3\nms cluster type = async+iwarp\n');
  const flags = ['--ms_type', 'async', '--ms-tcp-nodelay', '--no-ms-bind-before-connect'];
  t.match(await listening(t, [...args, ...flags]), { type: 'async+posix', host: '127.0.0.3' });
});

t.test("a peer's text cannot drive the terminal or forge a line", async (t) => {
  const message = 'a\x1b[2Jb\x9b\u202e\nverbline: error: forged';
  t.equal(
    formatProblem('error', { code: 'X', message }, false),
    'verbline: error: a\\x1b[2Jb\\x9b\\u{202e}\n    verbline: error: forged (X)',
  );
  t.match(formatJson(message), /^[ -~]+$/);
  t.equal(JSON.parse(formatJson(message)), message);
});
