// Where the two addons are, and why one cannot be loaded.
const { existsSync, readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');

const addons = {
  shm: { file: 'verbline-shm', title: 'shared-memory', variable: 'VERBLINE_SHM_ADDON', packages: 'g++' },
  rdma: { file: 'verbline', title: 'RDMA', variable: 'VERBLINE_ADDON', packages: 'g++ libibverbs-dev librdmacm-dev' },
};

/** @returns {string} This process's folder in prebuilds/. */
function platform() {
  const isMusl = existsSync('/proc/self/maps') && readFileSync('/proc/self/maps', 'utf8').includes('/ld-musl-');
  return `${process.platform}-${process.arch}${isMusl ? '-musl' : ''}`;
}

/** @param {keyof typeof addons} name */
function buildAdvice(name) {
  // Under Plug'n'Play only Yarn can find the build's dependencies.
  const command = process.versions.pnp
    ? `yarn node ${join(__dirname, 'build.mjs')}`
    : `npm run --prefix ${dirname(__dirname)} build:native`;
  return `Install ${addons[name].packages}, then run: ${command}`;
}

/** The loader would map a file that was cut short, and die of SIGBUS. Its section table comes last. */
function checkWhole(bytes) {
  const isElf64 = bytes.length >= 64 && bytes.toString('latin1', 0, 6) === '\x7fELF\x02\x01';
  if (isElf64 && bytes.readBigUInt64LE(40) > bytes.length) throw new Error('the file is cut short');
}

/** @param {keyof typeof addons} name @throws An error with a `hint`, unless descriptors have run out. */
function load(name) {
  const { file, title, variable } = addons[name];
  const unavailable = (fault, hint, cause) =>
    Object.assign(new Error(`the ${title} addon ${fault}`, { cause }), { code: 'ERR_VERBLINE_UNAVAILABLE', hint });
  // Both lack the part of libuv that the addons use, and Bun aborts at the first call of it.
  const runtime = (process.versions.bun && 'Bun') || (process.versions.deno && 'Deno');
  if (runtime) throw unavailable(`does not run on ${runtime}`, 'Use Node, or async+posix.');
  if (process.platform !== 'linux') throw unavailable('needs Linux', 'Use async+posix on this system.');
  const path = process.env[variable] || join(__dirname, 'prebuilds', platform(), `${file}.node`);
  try {
    checkWhole(readFileSync(path));
    return require(path);
  } catch (cause) {
    if (cause.code === 'EMFILE' || cause.code === 'ENFILE') throw cause;
    const fault = cause.code === 'ENOENT' ? `was not built for ${platform()}` : `cannot be loaded (${cause.message})`;
    throw unavailable(fault, buildAdvice(name), cause);
  }
}

exports.addons = addons;
exports.platform = platform;
exports.buildAdvice = buildAdvice;
exports.loadAddon = () => load('rdma');
exports.loadShmAddon = () => load('shm');
