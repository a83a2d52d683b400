// Builds the addons, or the one named (shm or rdma), into prebuilds/. TCP needs neither, so a failure is only a warning
// unless VERBLINE_STRICT_BUILD=1.
// With --sanitize it builds copies under AddressSanitizer and UBSan, which VERBLINE_ADDON and VERBLINE_SHM_ADDON can name.
// With --install it keeps a binary that came in the package, if that loads here.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = fileURLToPath(new URL('.', import.meta.url));
const strict = process.env.VERBLINE_STRICT_BUILD === '1';
const sanitize = process.argv.includes('--sanitize');
const suffix = sanitize ? '-sanitized' : '';
const sanitizers = sanitize ? ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'] : [];
const flags = [...(strict ? ['-Werror'] : []), ...sanitizers, ...(sanitize ? ['-g', '-O1'] : [])];

const compiler = 'g++ make python3';
const addons = {
  shm: { name: 'verbline-shm', source: 'src/shm/addon.cc', title: 'shared-memory', packages: compiler },
  rdma: {
    name: 'verbline',
    source: 'src/addon.cc',
    title: 'RDMA',
    packages: `${compiler} libibverbs-dev librdmacm-dev`,
  },
};

/** @param {string} source @returns {string} A digest of all that the binary is made from. */
function fingerprint(source) {
  const hash = createHash('sha256')
    .update(flags.join(' '))
    .update(readFileSync(join(here, 'binding.gyp')));
  const files = new Set([join(here, source)]);
  for (const file of files) {
    const text = readFileSync(file, 'utf8');
    hash.update(text);
    for (const [, included] of text.matchAll(/^#include "(.+)"/gm)) files.add(join(dirname(file), included));
  }
  return hash.digest('hex');
}

/** @param {string} source @param {string} target @returns {string | undefined} Why the build failed. */
function build(source, target) {
  if (process.platform !== 'linux') return 'It needs Linux.';
  const prefix = dirname(dirname(process.execPath));
  const bundled = join(prefix, 'lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js');
  const script = [process.env.npm_config_node_gyp, bundled].find((path) => path && existsSync(path));
  const args = ['rebuild', '--loglevel=error'];
  if (existsSync(join(prefix, 'include/node/node_api.h'))) args.push(`--nodedir=${prefix}`);
  const env = {
    ...process.env,
    GYP_DEFINES: `source=${source} extra_flags="${flags.join(' ')}" extra_link_flags="${sanitizers.join(' ')}"`,
  };
  const options = { cwd: here, env, timeout: 600_000 };
  const run = script ? spawnSync(process.execPath, [script, ...args], options) : spawnSync('node-gyp', args, options);
  if (run.status !== 0) return run.error?.message ?? String(run.stderr).trim().split('\n').slice(0, 40).join('\n');
  mkdirSync(dirname(target), { recursive: true });
  // A rename, so that a running process keeps the file that it mapped.
  copyFileSync(join(here, 'build/Release/verbline.node'), `${target}.new`);
  renameSync(`${target}.new`, target);
  writeFileSync(`${target}.sha256`, fingerprint(source));
}

const named = Object.keys(addons).filter((key) => process.argv.includes(key));
for (const key of named.length > 0 ? named : Object.keys(addons)) {
  const { name, source, title, packages } = addons[key];
  const target = join(here, 'prebuilds', `${process.platform}-${process.arch}`, `${name}${suffix}.node`);
  const stamp = `${target}.sha256`;
  const isCurrent = process.argv.includes('--install')
    ? spawnSync(process.execPath, ['--eval', 'require(process.argv[1])', target]).status === 0
    : existsSync(target) && existsSync(stamp) && readFileSync(stamp, 'utf8') === fingerprint(source);
  const failure = isCurrent ? undefined : build(source, target);
  if (!isCurrent) rmSync(join(here, 'build'), { recursive: true, force: true });
  if (!failure) continue;
  console.warn(`verbline: the ${title} addon was not built. TCP works without it.\n${failure}`);
  console.warn(`To build it on Debian: apt-get install ${packages}`);
  console.warn(`and then: npm run --prefix ${dirname(here)} build:native`);
  process.exitCode = strict ? 1 : 0;
}
