import { join } from 'node:path';
import t from 'tap';
import { succeed } from '../../scripts/lib/processes.mjs';
import { runInGuest } from '../lab/guest.mjs';
import { checkWholeInstall, freshClone, install, npx } from './consumer.js';

t.test('npm pack in a fresh clone, then npm install of the tarball where there is no compiler', async (t) => {
  const clone = await freshClone(t);
  const printed = await succeed(['npm', 'pack', '--prefer-offline'], { cwd: clone });
  const tarball = join(clone, printed.trim().split('\n').at(-1));
  const cwd = await install(t, tarball, { CC: '/bin/false', CXX: '/bin/false' });
  await checkWholeInstall(t, cwd);

  // The second of these starts another process from the package's files.
  const only = process.env.VERBLINE_SCENARIOS === 'full' ? '.' : 'card: small|killed while idle';
  let output = '';
  const onOutput = (bytes) => {
    output += bytes;
  };
  const status = await runInGuest(npx('selftest', '--only', only), { mode: 'uml', cwd, seconds: 900, onOutput });
  t.equal(status, 0, 'the self-test passes', { output });
  t.equal(output.match(/^(rxe|siw)0 port 1, .*: ([2-9]|\d\d+) passed, 0 failed/gm)?.length, 3, 'on each set-up');
});
