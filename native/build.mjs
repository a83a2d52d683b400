// Builds the addon into prebuilds/. TCP needs no addon, so a failure is only a warning unless VERBLINE_STRICT_BUILD=1.
// With --sanitize it builds a second copy under AddressSanitizer and UBSan, which VERBLINE_ADDON can name.
// With --install it keeps a binary that came in the package, if that loads here.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = fileURLToPath(new URL('.', import.meta.url));
const strict = process.env.VERBLINE_STRICT_BUILD === '1';
const sanitize = process.argv.includes('--sanitize');
const name = sanitize ? 'verbline-sanitized.node' : 'verbline.node';
const target = join(here, 'prebuilds', `${process.platform}-${process.arch}`, name);
const sanitizers = sanitize ? ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'] : [];
const flags = [...(strict ? ['-Werror'] : []), ...sanitizers, ...(sanitize ? ['-g', '-O1'] : [])];

/** @returns {string} A digest of all that the binary is made from. */
function fingerprint() {
  const hash = createHash('sha256').update(flags.join(' '));
  for (const file of ['binding.gyp', ...readdirSync(join(here, 'src')).map((source) => `src/${source}`)]) {
    hash.update(readFileSync(join(here, file)));
  }
  return hash.digest('hex');
}

/** @returns {string | undefined} Why the build failed. */
function build() {
  if (process.platform !== 'linux') return 'RDMA is supported on Linux only';
  const prefix = dirname(dirname(process.execPath));
  const bundled = join(prefix, 'lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js');
  const script = [process.env.npm_config_node_gyp, bundled].find((path) => path && existsSync(path));
  const args = ['rebuild', '--loglevel=error'];
  if (existsSync(join(prefix, 'include/node/node_api.h'))) args.push(`--nodedir=${prefix}`);
  const env = {
    ...process.env,
    GYP_DEFINES: `extra_flags="${flags.join(' ')}" extra_link_flags="${sanitizers.join(' ')}"`,
  };
  const options = { cwd: here, env, timeout: 600_000 };
  const run = script ? spawnSync(process.execPath, [script, ...args], options) : spawnSync('node-gyp', args, options);
  if (run.status !== 0) return run.error?.message ?? String(run.stderr).trim().split('\n').slice(0, 40).join('\n');
  mkdirSync(dirname(target), { recursive: true });
  // A rename, so that a running process keeps the file that it mapped.
  copyFileSync(join(here, 'build/Release/verbline.node'), `${target}.new`);
  renameSync(`${target}.new`, target);
  writeFileSync(`${target}.sha256`, fingerprint());
}

const stamp = `${target}.sha256`;
const isCurrent = process.argv.includes('--install')
  ? spawnSync(process.execPath, ['--eval', 'require(process.argv[1])', target]).status === 0
  : existsSync(target) && existsSync(stamp) && readFileSync(stamp, 'utf8') === fingerprint();
if (!isCurrent) {
  const failure = build();
  rmSync(join(here, 'build'), { recursive: true, force: true });
  if (failure) {
    console.warn(`verbline: the RDMA addon was not built. TCP works without it.\n${failure}`);
    console.warn('To build it on Debian: apt-get install g++ make python3 libibverbs-dev librdmacm-dev');
    console.warn(`and then: npm run --prefix ${dirname(here)} build:native`);
    process.exitCode = strict ? 1 : 0;
  }
}
