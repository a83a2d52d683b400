// npm runs this before it packs the package, and in its own clone when it installs from git.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { platform } from '../native/index.cjs';
import { cacheFolder } from '../test/lab/images.mjs';
import { root } from './lib/processes.mjs';
import { setUp } from './lib/setup-steps.mjs';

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

/** @param {Error} reason */
function leaveOutOthers(reason) {
  console.warn(`verbline: zig is not on PATH, and ${reason.message}.`);
  console.warn(`Only ${platform()} is packed, for this machine's C library or a later one.`);
  console.warn('Left out: the other processor (x64 or arm64), musl, and older glibc.');
  const prebuilds = join(root, 'native/prebuilds');
  for (const name of existsSync(prebuilds) ? readdirSync(prebuilds) : []) {
    if (name !== platform()) rmSync(join(prebuilds, name), { recursive: true });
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

// An install from git is for this machine alone, whatever its package manager does to make a tarball of it.
if (['pack', 'publish'].includes(process.env.npm_command) && process.env.npm_config_user_agent?.startsWith('npm/')) {
  const isOnPath = spawnSync('zig', ['version']).status === 0;
  const zig = isOnPath ? 'zig' : await setUp('zig').then((folder) => join(folder, 'zig'), leaveOutOthers);
  // Zig compiles each platform's C++ library once, and keeps it there.
  process.env.ZIG_GLOBAL_CACHE_DIR ??= join(cacheFolder, 'zig-cache');
  process.env.ZIG_LOCAL_CACHE_DIR ??= join(root, 'node_modules/.cache/zig');
  run(process.execPath, ['native/build.mjs', ...(zig ? [`--zig=${zig}`] : [])]);
} else {
  run(process.execPath, ['native/build.mjs']);
}
