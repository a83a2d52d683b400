// Everything that a checkout may need, each as a step that does nothing when it is already done.
// A step that this machine cannot take rejects with Unavailable.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepareBypass } from '../../test/bypass/bypass.mjs';
import { bestAccelerator } from '../../test/lab/guest.mjs';
import { cacheFolder, prepareImage } from '../../test/lab/images.mjs';
import { fromCondaForge, fromDebianUnstable, fromNpm, withUsrOf } from './downloads.mjs';
import { execute, root, succeed } from './processes.mjs';
import { isDebian, packagesFor, requirePackages, Unavailable } from './system-packages.mjs';

export const newestLongTermNode = 26;
const node = process.execPath;
const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined);

async function dependencies() {
  if (read('node_modules/.pnpm/lock.yaml') === read('pnpm-lock.yaml')) return;
  const pnpm = JSON.parse(read('package.json')).packageManager;
  console.error(`Installing the workspace's npm packages with ${pnpm}`);
  const install = ['install', '--frozen-lockfile', '--ignore-scripts', '--config.confirmModulesPurge=false'];
  await succeed(['npx', '--yes', pnpm, ...install]);
}

async function build() {
  await setUp('dependencies');
  await succeed([node, 'node_modules/typescript/bin/tsc', '--build']);
  await succeed([node, 'scripts/relink.mjs']);
}

/** @param {'shm' | 'rdma'} name @param {string[]} flags */
async function addon(name, ...flags) {
  const title = name === 'shm' ? 'shared-memory' : 'RDMA';
  if (process.platform !== 'linux')
    throw new Unavailable(`the ${title} addon needs Linux: run this on a Linux machine`);
  // Other distributions may well have a compiler and the headers, so there the build itself decides.
  if (isDebian) requirePackages(name === 'shm' ? packagesFor.shm : packagesFor.addon, `the ${title} addon`);
  await setUp('dependencies');
  const { status, output } = await execute([node, 'native/build.mjs', name, ...flags]);
  if (status !== 0) throw new Error(output.trimEnd());
  // A build that is not strict reports its failure with a warning alone, and is silent otherwise.
  if (output) throw new Unavailable(output.trimEnd());
}

/** @returns {Promise<string>} The folder of programs that run the newest Ceph's. */
async function newestCeph() {
  await setUp('ceph');
  const unpacked = await fromDebianUnstable('ceph-unstable', 'amd64', [
    ...packagesFor.ceph,
    'ceph-base',
    'ibverbs-providers',
  ]);
  const [folder, prefix] = [join(unpacked, 'wrappers'), withUsrOf(unpacked).map((word) => `'${word}'`)];
  mkdirSync(folder, { recursive: true });
  for (const name of ['ceph', 'ceph-mon', 'ceph-authtool', 'monmaptool', 'rados', 'python3']) {
    if (existsSync(join(folder, name))) continue;
    writeFileSync(join(folder, name), `#!/bin/sh\nexec ${prefix.join(' ')} ${name} "$@"\n`, { mode: 0o755 });
  }
  return folder;
}

/** The package managers, runtimes and systems that a user may install with, or on. */
async function installers() {
  requirePackages(packagesFor.platforms, 'the tests of installing');
  const managers = ['npm@12', 'pnpm10@npm:pnpm@10', 'pnpm@12', '@yarnpkg/cli-dist@4'];
  return {
    managers: await fromNpm('package-managers', managers),
    runtimes: await fromCondaForge('runtimes', ['bun', 'deno']),
    bareDebian: await fromDebianUnstable('node-unstable', 'amd64', ['nodejs', 'dash', 'coreutils']),
    arm64: await fromDebianUnstable('node-unstable-arm64', 'arm64', ['nodejs']),
  };
}

export const steps = {
  dependencies: { purpose: "the workspace's npm packages", run: dependencies },
  build: { purpose: 'the compiled TypeScript, which is all that TCP needs', run: build },
  shm: { purpose: 'the shared-memory addon', run: () => addon('shm') },
  addon: { purpose: 'the RDMA addon too', run: () => setUp('shm').then(() => addon('rdma')) },
  sanitized: {
    purpose: 'copies of the addons under AddressSanitizer and UBSan',
    run: () => Promise.all([setUp('addon'), addon('rdma', 'shm', '--sanitize')]),
  },
  bypass: { purpose: "the stand-in for a card's data path", run: () => setUp('addon').then(prepareBypass) },
  qemu: { purpose: "the lab's QEMU guest", run: () => prepareImage('qemu').then(bestAccelerator) },
  uml: { purpose: "the lab's User-Mode Linux guest", run: () => prepareImage('uml') },
  peers: { purpose: 'programs that tests run beside ours', run: () => requirePackages(packagesFor.peers, 'the tests') },
  ceph: { purpose: "Ceph's monitor and tools", run: () => requirePackages(packagesFor.ceph, 'the Ceph tests') },
  'newest-ceph': { purpose: "the newest Ceph, from Debian's unstable suite", run: newestCeph },
  databases: {
    purpose: 'PostgreSQL and Redis',
    run: () => requirePackages(packagesFor.databases, 'the database tests'),
  },
  'newest-node': {
    purpose: 'the newest long-term release of Node',
    run: () => fromCondaForge(`node-${newestLongTermNode}`, [`nodejs=${newestLongTermNode}`]),
  },
  zig: { purpose: 'the cross-compiler that `npm pack` uses', run: () => fromCondaForge('zig', ['zig=0.15']) },
  installers: { purpose: 'what the tests install the package with, and on', run: installers },
};

const started = new Map();

/**
 * Takes a step, once for the life of this process.
 * @param {keyof typeof steps} name
 * @returns {Promise<any>}
 */
export function setUp(name) {
  if (!started.has(name)) started.set(name, (async () => steps[name].run())());
  return started.get(name);
}

/** The newest long-term Node if that has been set up, and otherwise this one. */
export function newestNodeThatIsThere() {
  const newest = join(cacheFolder, `node-${newestLongTermNode}`, 'bin/node');
  return existsSync(newest) ? newest : node;
}
