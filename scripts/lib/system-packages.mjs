// Debian's packages: which ones each job needs, and the one place that installs them.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const guest = ['busybox-static', 'xz-utils', 'iproute2', 'util-linux', 'ibverbs-utils', 'rdmacm-utils', 'perftest'];

export const packagesFor = {
  shm: ['g++'],
  addon: ['g++', 'libibverbs-dev', 'librdmacm-dev', 'ibverbs-providers'],
  qemu: [...guest, 'qemu-system-x86', 'kmod', 'cpio', 'libelf1', 'gcc', 'make'],
  uml: [...guest, 'flex', 'bison', 'bc', 'gcc', 'make', 'libc6-dev'],
  /** Other people's programs, which tests run beside ours. */
  peers: ['rsync', 'procps', 'openssl', 'git', 'python3'],
  /** What runs the package's binaries for other platforms. */
  platforms: ['qemu-user', 'musl', 'binutils'],
  databases: ['postgresql-15', 'redis-server'],
  ceph: ['ceph-mon', 'ceph-common'],
};

/** Something that this machine cannot do as it stands. The message gives the reason and the remedy. */
export class Unavailable extends Error {}

export const isDebian = process.platform === 'linux' && existsSync('/etc/debian_version');
const isRoot = process.getuid?.() === 0;
const aptEnvironment = { ...process.env, DEBIAN_FRONTEND: 'noninteractive', LC_ALL: 'C' };
// apt can wait for another install, but gives up at once on another update, so our own runs take turns.
const takingTurns = ['--close', '/var/lib/apt'];
const patiently = ['-o', 'DPkg::Lock::Timeout=600'];
let listsAreFresh = false;

/** @param {string[]} names */
function missingFrom(names) {
  const format = `--showformat=\${Package} \${db:Status-Status}\n`;
  const lines = spawnSync('dpkg-query', ['--show', format, ...names], { encoding: 'utf8' }).stdout.split('\n');
  return [...new Set(names)].filter((name) => !lines.includes(`${name} installed`));
}

/** @param {string[]} args */
function apt(...args) {
  const options = { encoding: 'utf8', env: aptEnvironment, maxBuffer: 2 ** 26 };
  const { status, stdout, stderr } = spawnSync('flock', [...takingTurns, 'apt-get', ...patiently, ...args], options);
  if (status !== 0) throw new Unavailable(`apt-get ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}

export function refreshPackageLists() {
  if (isRoot && !listsAreFresh) apt('update', '-qq');
  listsAreFresh = true;
}

/**
 * Installs those of `names` that are missing, saying so first. Only root installs anything.
 * @param {string[]} names
 * @param {string} purpose What needs them, such as "the lab".
 * @throws {Unavailable}
 */
export function requirePackages(names, purpose) {
  if (!isDebian) throw new Unavailable(`${purpose} needs Debian's packages: run it on Debian 12, or in its container`);
  const missing = missingFrom(names);
  if (missing.length === 0) return;
  const install = ['install', '-y', '--no-install-recommends', ...missing];
  if (!isRoot)
    throw new Unavailable(`${purpose} needs packages that root must install: sudo apt-get ${install.join(' ')}`);

  refreshPackageLists();
  const downloads = apt(...install, '--print-uris', '-qq').matchAll(/^'\S+' \S+ (\d+)/gm);
  const megabytes = Math.ceil([...downloads].reduce((sum, [, bytes]) => sum + Number(bytes), 0) / 1e6);
  console.error(`Installing for ${purpose}, a download of ${megabytes} MB: ${missing.join(' ')}`);
  apt(...install, '-qq');
}
