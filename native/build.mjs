// Builds the addons, or the one named (shm or rdma), into prebuilds/. TCP needs neither, so a failure is only a warning
// unless VERBLINE_STRICT_BUILD=1.
// With --sanitize it builds copies under AddressSanitizer and UBSan, which VERBLINE_ADDON and VERBLINE_SHM_ADDON can name.
// With --zig=PATH it builds for every platform of the package, in place of this machine alone.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { addons, buildAdvice, platform } from './index.cjs';

const here = fileURLToPath(new URL('.', import.meta.url));
const strict = process.env.VERBLINE_STRICT_BUILD === '1';
const options = { sanitize: { type: 'boolean' }, zig: { type: 'string' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });

/** One translation unit each, since parsing napi.h is most of the build's time. */
const SOURCES = { shm: 'src/shm/addon.cc', rdma: 'src/addon.cc' };
/** glibc 2.28 is RHEL 8's. */
const TARGETS = {
  'linux-x64': 'x86_64-linux-gnu.2.28',
  'linux-arm64': 'aarch64-linux-gnu.2.28',
  'linux-x64-musl': 'x86_64-linux-musl',
  'linux-arm64-musl': 'aarch64-linux-musl',
};

const nodeHeaders = join(process.env.npm_config_nodedir || dirname(dirname(process.execPath)), 'include/node');
const napiHeaders = dirname(createRequire(import.meta.url).resolve('node-addon-api/package.json'));
const flags = [
  ...['-std=gnu++17', '-O2', '-Wall', '-Wextra', '-fvisibility=hidden', '-fPIC', '-shared', '-pthread'],
  ...['-DNAPI_VERSION=8', '-DNAPI_CPP_EXCEPTIONS', '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS'],
  ...['-isystem', nodeHeaders, '-isystem', napiHeaders],
  // nodelete: the count of pinned memory outlives any one worker thread.
  // now: a missing symbol fails the load, and does not end the process at its first call.
  '-Wl,-z,nodelete,-z,now,-Bsymbolic',
  ...(strict ? ['-Werror'] : []),
  ...(values.sanitize ? ['-fsanitize=address,undefined', '-fno-sanitize-recover=all', '-g', '-O1'] : []),
];

/** @param {string} source @param {string[]} command @returns {string} A digest of all that the binary is made from. */
function fingerprint(source, command) {
  const hash = createHash('sha256').update(command.join(' '));
  const files = new Set([source]);
  for (const file of files) {
    const text = readFileSync(file, 'utf8');
    hash.update(text);
    for (const [, included] of text.matchAll(/^#include "(.+)"/gm)) files.add(join(dirname(file), included));
  }
  return hash.digest('hex');
}

/** @param {keyof typeof addons} name @param {string} folder @param {string[]} compiler */
async function build(name, folder, compiler) {
  if (!values.zig && process.platform !== 'linux') throw new Error('It needs Linux.');
  const source = join(here, SOURCES[name]);
  const target = join(here, 'prebuilds', folder, `${addons[name].file}${values.sanitize ? '-sanitized' : ''}.node`);
  const [program, ...args] = [...compiler, ...flags, source, '-ldl'];
  const [stamp, digest] = [`${target}.sha256`, fingerprint(source, [program, ...args])];
  if (existsSync(target) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  if (!existsSync(join(nodeHeaders, 'node_api.h'))) {
    throw new Error(
      `Node's headers are not in ${nodeHeaders}. Install libnode-dev or nodejs-devel, or set npm_config_nodedir.`,
    );
  }
  mkdirSync(dirname(target), { recursive: true });
  // A package must not carry a binary of older sources.
  if (values.zig) rmSync(target, { force: true });
  await promisify(execFile)(program, [...args, '-o', `${target}.new`], { timeout: 600_000 });
  // A rename, so that a running process keeps the file that it mapped.
  renameSync(`${target}.new`, target);
  writeFileSync(stamp, digest);
}

// RDMA's headers are the same on every platform, and Zig has the rest.
const crossCompiler = (target) => [values.zig, 'c++', '-target', target, '-s', '-idirafter', '/usr/include'];
const compilers = values.zig
  ? Object.entries(TARGETS).map(([folder, target]) => [folder, crossCompiler(target)])
  : [[platform(), (process.env.CXX || 'c++').split(' ')]];

for (const name of positionals.length > 0 ? positionals : Object.keys(addons)) {
  const builds = compilers.map(([folder, compiler]) =>
    build(name, folder, compiler).catch(({ stderr, message }) => {
      console.warn(`verbline: the ${addons[name].title} addon was not built for ${folder}. TCP works without it.`);
      console.warn(`${(stderr || message).trim().split('\n').slice(0, 40).join('\n')}\n${buildAdvice(name)}`);
      process.exitCode = strict ? 1 : 0;
    }),
  );
  await Promise.all(builds);
}
