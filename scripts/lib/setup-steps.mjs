// Everything that a checkout may need, each as a step that does nothing when it is already done.
// A step that this machine cannot take rejects with Unavailable.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { prepareBypass } from '../../test/bypass/bypass.mjs';
import { bestAccelerator } from '../../test/lab/guest.mjs';
import { cacheFolder, prepareImage } from '../../test/lab/images.mjs';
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

/** @returns {Promise<string>} The folder that holds its `node`. */
async function newestNode() {
  const prefix = join(cacheFolder, `node-${newestLongTermNode}`);
  const isWhole = async () => (await execute([join(prefix, 'bin/node'), '--version'])).status === 0;
  if (await isWhole()) return join(prefix, 'bin');
  if ((await execute(['micromamba', '--version'])).status !== 0) {
    throw new Unavailable(`Node ${newestLongTermNode} comes from conda-forge: put micromamba on PATH`);
  }
  console.error(`Installing Node ${newestLongTermNode} from conda-forge, a download of about 40 MB, in ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await succeed(['micromamba', 'create', '--yes', '--prefix', prefix, ...channel, `nodejs=${newestLongTermNode}`]);
  return join(prefix, 'bin');
}

export const steps = {
  dependencies: { purpose: "the workspace's npm packages", run: dependencies },
  build: { purpose: 'the compiled TypeScript, which is all that TCP needs', run: build },
  // One addon after the other, since all are compiled in the same folder.
  shm: { purpose: 'the shared-memory addon', run: () => addon('shm') },
  addon: { purpose: 'the RDMA addon too', run: () => setUp('shm').then(() => addon('rdma')) },
  sanitized: {
    purpose: 'copies of the addons under AddressSanitizer and UBSan',
    run: () => setUp('addon').then(() => addon('rdma', 'shm', '--sanitize')),
  },
  bypass: { purpose: "the stand-in for a card's data path", run: () => setUp('addon').then(prepareBypass) },
  qemu: { purpose: "the lab's QEMU guest", run: () => prepareImage('qemu').then(bestAccelerator) },
  uml: { purpose: "the lab's User-Mode Linux guest", run: () => prepareImage('uml') },
  peers: { purpose: 'programs that tests run beside ours', run: () => requirePackages(packagesFor.peers, 'the tests') },
  ceph: { purpose: "Ceph's monitor and tools", run: () => requirePackages(packagesFor.ceph, 'the Ceph tests') },
  databases: {
    purpose: 'PostgreSQL and Redis',
    run: () => requirePackages(packagesFor.databases, 'the database tests'),
  },
  'newest-node': { purpose: 'the newest long-term release of Node', run: newestNode },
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
