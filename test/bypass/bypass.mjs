// The bypass stand-in: a libibverbs whose data path, like a card's, makes no system call. docs/lab.md describes it.
import { dirname, join } from 'node:path';
import { execute, root } from '../../scripts/lib/processes.mjs';
import { isDebian, packagesFor, requirePackages, Unavailable } from '../../scripts/lib/system-packages.mjs';
import { compile } from './compile.mjs';

export const bypassSetup = { name: 'bypass', type: 'async+rdma', settings: {}, host: '127.0.0.1', device: 'bypass0' };

const sources = ['shared.h', 'resources.c', 'data-path.c'].map((file) => `test/bypass/${file}`);
const unshare = ['unshare', '--mount', ...(process.getuid?.() === 0 ? [] : ['--map-root-user'])];

/**
 * Builds the stand-in.
 * @returns {Promise<string[]>} Put before a command, this gives it and its children the device.
 * @throws {Unavailable}
 */
export async function prepareBypass() {
  if (process.platform !== 'linux') throw new Unavailable('the bypass stand-in needs Linux');
  if (isDebian) requirePackages(packagesFor.addon, 'the bypass stand-in');
  const { status, output } = await execute([...unshare, 'mount', '-t', 'tmpfs', 'trial', '/sys/class']);
  if (status !== 0) {
    throw new Unavailable(`the bypass stand-in needs a mount namespace, so root or user namespaces: ${output.trim()}`);
  }
  const library = await compile('libibverbs.so.1', sources, ['-shared', '-fPIC', '-pthread']);
  return [...unshare, 'sh', join(root, 'test/bypass/enter.sh'), dirname(library)];
}
