// The README's `node` commands are run as written, and each must print what its comment says.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { start, verbline } from '../cli/processes.js';
import { ownPorts } from '../ports.js';
import { extractBlocks, root } from './blocks.js';

const [port] = await ownPorts(1);
const onOwnPort = (text) => text.replaceAll('8000', port);
const readme = onOwnPort(readFileSync(join(root, 'README.md'), 'utf8'));
const cwd = dirname(extractBlocks(onOwnPort).find(({ name }) => name.startsWith('README.md')).file);

t.test('the commands work as written', async (t) => {
  const commands = [...readme.matchAll(/^node (.+?) +# (.+)$/gm)];
  t.equal(commands.length, readme.match(/^node /gm).length, 'each command says what it prints');
  for (const [, words, expected] of commands) {
    const running = start('sh', ['-c', `exec "$0" ${words}`, process.execPath], { cwd, env: { CEPH_CONF: '' } });
    t.teardown(() => running.stop());
    const [line] = await running.said(/^.*(?=\n)/);
    t.equal(line, expected, words);
    if (expected !== 'listening') t.has(await running.ended, { status: 0, stderr: '' }, 'and exits by itself');
  }

  const [, doctor] = /^npx verbline (.+)$/m.exec(readme);
  t.has(await verbline(doctor.split(' '), { cwd }), { status: 0, stderr: '' }, doctor);
});
