// Other people's programs that are unpacked into the lab's cache, and never installed.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../../test/lab/images.mjs';
import { execute, root, succeed } from './processes.mjs';
import { isDebian, refreshPackageLists, Unavailable } from './system-packages.mjs';

/**
 * Fills a folder of the cache, unless an earlier run has with the same things.
 * @param {string} name @param {string} what @param {(folder: string) => Promise<unknown>} fill
 * @returns {Promise<string>} The folder.
 */
async function cached(name, what, fill) {
  const folder = join(cacheFolder, name);
  const stamp = join(folder, '.whole');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === what) return folder;
  console.error(`Fetching ${what}, into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  await fill(folder).catch((error) => {
    throw new Unavailable(`${what} could not be fetched: ${error.message}`);
  });
  writeFileSync(stamp, what);
  return folder;
}

/** @param {string} name @param {string[]} specs @returns {Promise<string>} The folder of their programs. */
export async function fromCondaForge(name, specs) {
  const prefix = await cached(name, `${specs.join(' and ')} from conda-forge`, async (folder) => {
    if ((await execute(['micromamba', '--version'])).status !== 0) throw new Error('put micromamba on PATH');
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await succeed(['micromamba', 'create', '--yes', '--prefix', folder, ...channel, ...specs]);
  });
  return join(prefix, 'bin');
}

/** @param {string} name @param {string[]} specs @returns {Promise<string>} Their node_modules. */
export async function fromNpm(name, specs) {
  const install = (folder) =>
    succeed(['npm', 'install', '--prefix', folder, '--no-bin-links', '--ignore-scripts', ...specs]);
  return join(await cached(name, `${specs.join(' ')} from npm`, install), 'node_modules');
}

/**
 * Unpacks packages of Debian's unstable suite, with all that they depend on.
 * @param {string} name @param {string} architecture @param {string[]} packages
 * @returns {Promise<string>} Their root.
 */
export function fromDebianUnstable(name, architecture, packages) {
  return cached(name, `${packages.join(' ')} for ${architecture} from Debian's unstable suite`, async (folder) => {
    if (!isDebian) throw new Error('run this on Debian 12');
    refreshPackageLists();
    mkdirSync(folder, { recursive: true });
    await succeed(['bash', join(root, 'scripts/lib/unpack-debian.sh'), architecture, ...packages], { cwd: folder });
  });
}

/**
 * @param {string} debianRoot
 * @returns {string[]} Put before a command, this gives it and its children that root's /usr in place of this machine's.
 */
export function withUsrOf(debianRoot) {
  const unshare = ['unshare', '--mount', ...(process.getuid?.() === 0 ? [] : ['--map-root-user'])];
  return [...unshare, 'sh', '-c', 'mount --bind "$0/usr" /usr && PATH=/usr/bin exec "$@"', debianRoot];
}
