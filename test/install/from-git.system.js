import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { execute, succeed } from '../../scripts/lib/processes.mjs';
import {
  checkBackends,
  checkContents,
  checkTcp,
  emptyProject,
  freshClone,
  npx,
  scratchFolder,
  tools,
} from './consumer.js';

const url = `git+file://${await freshClone(t)}`;

await t.test('npm 12 with no RDMA headers has TCP and shared memory, and says how to get the rest', async (t) => {
  const [cwd, headers, { command, add }] = [emptyProject(t), scratchFolder(t), tools['npm 12']];
  mkdirSync(join(headers, 'infiniband'));
  writeFileSync(join(headers, 'infiniband/verbs.h'), '#error no RDMA headers\n');
  await succeed([...command, ...add, '--allow-git=all', url], { cwd, env: { CPATH: headers } });
  checkContents(t, cwd);
  await checkTcp(t, cwd);
  await checkBackends(t, cwd, npx, []);

  const { output: advice } = await execute([...npx, 'doctor', '--ms-type', 'async+rdma'], { cwd });
  const [remedy] = /(?<=libibverbs-dev.*)npm run --prefix \S+ build:native/.exec(advice);
  const withoutCompiler = await execute(remedy.split(' '), { cwd, env: { CXX: 'no-such-compiler' } });
  t.match(
    withoutCompiler,
    { status: 0, output: /not built.*no-such-compiler.*Install g\+\+/s },
    'no compiler is a warning',
  );
  await succeed([...remedy.split(' '), '--', 'rdma'], { cwd });
  await checkBackends(t, cwd, npx);
});
