import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import t from 'tap';
import { root } from '../../scripts/lib/processes.mjs';
import { node, scratch } from '../cli/processes.js';

for (const [format, name] of [
  ['esm', 'app.mjs'],
  ['cjs', 'app.cjs'],
]) {
  t.test(`esbuild's ${format} bundle`, async (t) => {
    const folder = scratch();
    const outfile = join(folder, name);
    const entryPoints = [join(root, 'test/net/programs/bundled.js')];
    const { warnings } = buildSync({
      entryPoints,
      outfile,
      format,
      bundle: true,
      platform: 'node',
      logLevel: 'silent',
    });
    t.strictSame(warnings, []);
    const alone = await node([outfile, 'async+rdma']);
    t.match(alone, { status: 1, stderr: /Install verbline where the bundle runs/ }, 'says what it lacks');

    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(root, join(folder, 'node_modules/verbline'));
    for (const type of ['async+posix', 'async+rdma', 'async+shm']) {
      t.match(await node([outfile, type]), { status: 0, stdout: `${type} 100000 true\n` }, type);
    }
  });
}
