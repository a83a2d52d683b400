import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { execute, succeed } from '../../scripts/lib/processes.mjs';
import { checkRdma, checkTcp, freshClone, install, npx, scratchFolder } from './consumer.js';

t.test('an install from git with no compiler has TCP, and says how to get the rest', async (t) => {
  const cwd = await install(t, `git+file://${await freshClone(t)}`, { CC: '/bin/false', CXX: '/bin/false' });
  await checkTcp(t, cwd);

  const { output: advice } = await execute(npx('doctor', '--ms-type', 'async+rdma'), { cwd });
  t.match(advice, /libibverbs-dev/, 'doctor names the packages');
  const remedy = advice.match(/npm run --prefix \S+ build:native/)?.[0].split(' ');
  if (!t.ok(remedy, 'and the command', { advice })) return;

  const headers = scratchFolder(t);
  mkdirSync(join(headers, 'infiniband'));
  writeFileSync(join(headers, 'infiniband/verbs.h'), '#error no RDMA headers\n');
  const withoutHeaders = await execute(remedy, { cwd, env: { CPATH: headers } });
  t.match(withoutHeaders, { status: 0, output: /not built.*no RDMA headers/s }, 'no RDMA headers is a warning too');
  const shared = await execute(npx('doctor', '--ms-type', 'async+shm'), { cwd });
  t.match(shared, { status: 0, output: /async\+shm carried/ }, 'and shared memory needs none');

  await succeed(remedy, { cwd });
  await checkRdma(t, cwd, (args) => npx(...args));
});
