import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { loopback, scratch } from '../cli/processes.js';
import { example, testExamples, testNetworksOnLoopback } from './examples.js';

testExamples(t, loopback);
testNetworksOnLoopback(t);

const skip = spawnSync('systemd-analyze', ['--version']).status !== 0 && 'needs systemd-analyze';

t.test('systemd understands every line of the unit', { skip }, async (t) => {
  const unit = join(scratch(), 'echo-daemon.service');
  writeFileSync(unit, readFileSync(example('echo-daemon.service'), 'utf8').replace('/usr/bin/node', process.execPath));
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', unit], { encoding: 'utf8' });
  t.equal(status, 0);
  t.notMatch(stderr, 'echo-daemon');
});
