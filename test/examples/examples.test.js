import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { loopback, node, scratch } from '../cli/processes.js';
import { example, testExamples } from './examples.js';

testExamples(t, loopback);

t.test('two networks', async (t) => {
  const file = join(scratch(), 'ceph.conf');
  writeFileSync(file, '[osd.3]\npublic_addr = 127.0.0.1\ncluster_addr = 127.0.0.2\n');
  const stdout = /^public: hello from osd.3 at 127.0.0.1:.*\ncluster: hello from osd.3 at 127.0.0.2:/;
  t.match(await node([example('networks.js'), file]), { status: 0, stdout });
});

const skip = spawnSync('systemd-analyze', ['--version']).status !== 0 && 'needs systemd-analyze';

t.test('systemd understands every line of the unit', { skip }, async (t) => {
  const unit = join(scratch(), 'echo-daemon.service');
  writeFileSync(unit, readFileSync(example('echo-daemon.service'), 'utf8').replace('/usr/bin/node', process.execPath));
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', unit], { encoding: 'utf8' });
  t.equal(status, 0);
  t.notMatch(stderr, 'echo-daemon');
});
