// The folder that host and guest share: the command goes in, and its output and status come out.
import {
  chmodSync,
  closeSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { asOrdinaryUser } from './devices.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const inheritedVariable = /^(PATH|HOME|CI|NO_COLOR|NODE_(DEBUG|OPTIONS)|(VERBLINE|TAP|ASAN|UBSAN|LSAN)_\w+)$/;

/** @param {string} text */
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** The folders on the way to these that an ordinary user could not enter, such as a home or a temporary folder. */
function closedFolders(...folders) {
  const closed = new Set();
  for (const start of folders) {
    for (let folder = realpathSync(start); folder !== '/'; folder = dirname(folder)) {
      if ((statSync(folder).mode & 0o005) !== 0o005) closed.add(folder);
    }
  }
  return [...closed];
}

/**
 * @param {string[]} command
 * @param {{ cwd: string, env: Record<string, string>, user: boolean }} options
 * @returns {string} The new folder, which the caller removes.
 */
export function createJobFolder(command, { cwd, env, user }) {
  const inherited = Object.entries(process.env).filter(([name]) => inheritedVariable.test(name));
  const closed = closedFolders(cwd, here, dirname(process.execPath));
  const script = [
    // This changes the guest's overlay alone.
    ...(closed.length > 0 ? [`chmod o+rx ${closed.map(quote).join(' ')}`] : []),
    ...[...inherited, ...Object.entries(env)].map(([name, value]) => `export ${name}=${quote(value)}`),
    'PATH=$PATH:/usr/sbin:/sbin',
    `cd ${quote(cwd)} || exit`,
    `exec ${[...(user ? asOrdinaryUser : []), ...command].map(quote).join(' ')}`,
  ];

  // The private outer folder keeps the host's other users out of one that any of the guest's users may write.
  const job = join(mkdtempSync(join(tmpdir(), 'verbline-lab-')), 'job');
  for (const folder of [job, join(job, 'shared')]) mkdirSync(folder);
  chmodSync(job, 0o755);
  chmodSync(join(job, 'shared'), 0o777);
  for (const file of ['init', 'job.sh']) copyFileSync(join(here, file), join(job, file));
  chmodSync(join(job, 'init'), 0o755);
  writeFileSync(join(job, 'command'), `${script.join('\n')}\n`);
  return job;
}

/**
 * Passes on what a guest appends to a file. Files carry the output because an emulated serial port is slow and alters bytes.
 * @param {string} file
 * @param {(bytes: Buffer) => void} deliver
 * @returns {() => void} Delivers the rest, and stops.
 */
export function follow(file, deliver) {
  const descriptor = openSync(file, 'w+');
  const scratch = Buffer.alloc(65536);
  const drain = () => {
    for (let count = readSync(descriptor, scratch); count > 0; count = readSync(descriptor, scratch)) {
      deliver(Buffer.from(scratch.subarray(0, count)));
    }
  };
  const timer = setInterval(drain, 100);
  return () => {
    clearInterval(timer);
    drain();
    closeSync(descriptor);
  };
}
