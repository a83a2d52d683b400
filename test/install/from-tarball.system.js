import { join } from 'node:path';
import t from 'tap';
import { succeed } from '../../scripts/lib/processes.mjs';
import { checkWholeInstall, freshClone, install } from './consumer.js';

t.test('npm pack in a fresh clone, then npm install of the tarball where there is no compiler', async (t) => {
  const clone = await freshClone(t);
  const printed = await succeed(['npm', 'pack', '--prefer-offline'], { cwd: clone });
  const tarball = join(clone, printed.trim().split('\n').at(-1));
  await checkWholeInstall(t, await install(t, tarball, { CC: '/bin/false', CXX: '/bin/false' }));
});
