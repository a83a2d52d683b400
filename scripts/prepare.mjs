// npm runs this before it packs the package, and in its own clone when it installs from git.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './lib/processes.mjs';

const compiler = 'node_modules/typescript/bin/tsc';

/** Standard output is npm's own: `npm pack` prints the tarball's name there. */
function run(program, args, shell = false) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], shell });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** The compiler leaves the output of a deleted source behind, and everything in dist/ is packed. */
function removeOrphans(folder) {
  for (const entry of readdirSync(join(folder, 'dist'), { recursive: true })) {
    const source = entry.replace(/\.(js|d\.ts)$/, '.ts');
    if (source !== entry && !existsSync(join(folder, 'src', source))) rmSync(join(folder, 'dist', entry));
  }
}

// `npm pack` in a fresh clone and `npm install --global` both come here without the development dependencies.
if (!existsSync(join(root, compiler))) {
  const here = ['--global=false', '--location=project', '--prefix=.', '--dry-run=false'];
  const quietly = ['--ignore-scripts', '--no-save', '--no-package-lock'];
  run('npm', ['install', '--include=dev', ...here, ...quietly], process.platform === 'win32');
}
run(process.execPath, [compiler, '--build']);
for (const name of readdirSync(join(root, 'packages'))) removeOrphans(join(root, 'packages', name));
run(process.execPath, ['scripts/relink.mjs']);
run(process.execPath, ['native/build.mjs']);
