// Runs one command in a guest that has rxe and siw, or in both of a pair.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  accessSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { claimCpu, shareCpu } from './host-cpu.mjs';
import { cacheFolder, imageFolder, prepareImage } from './images.mjs';
import { createJobFolder, follow } from './job-folder.mjs';
import { netdevs, qemuCommand, umlCommand } from './machines.mjs';

const kvmTrialSeconds = 10;
const headerBytes = 192;

/**
 * @typedef {object} GuestOptions
 * @property {'qemu' | 'uml' | 'pair'} [mode]
 * @property {'kvm' | 'tcg'} [accelerator] By default KVM, if a guest has been seen to boot under it.
 * @property {number} [seconds] The bound on the whole run.
 * @property {string} [memory]
 * @property {string} [cwd]
 * @property {Record<string, string>} [env]
 * @property {boolean} [user] Run as an ordinary user who may lock 8 MiB, and not as root.
 * @property {string} [capture] A folder in which to leave a pair's whole packets.
 * @property {boolean} [sharesCpu] Under User-Mode Linux, use one host CPU with this process's other guests that share.
 * @property {AbortSignal} [signal]
 * @property {(bytes: Buffer, stream: 'stdout' | 'stderr', host: number) => void} [onOutput]
 */

/** The guest never reported its command's status. */
export class GuestFailure extends Error {}

/**
 * @param {string[]} command
 * @param {GuestOptions} [options]
 * @returns {Promise<number>} The command's exit status; for a pair, the higher of the two.
 */
export async function runInGuest(command, options = {}) {
  const { mode = 'qemu', seconds = 600, memory = '4G', cwd = process.cwd(), user = false, capture } = options;
  const { onOutput = (bytes, stream) => process[stream].write(bytes) } = options;
  const image = await prepareImage(mode === 'uml' ? 'uml' : 'qemu');
  const accelerator = mode === 'uml' ? undefined : (options.accelerator ?? (await bestAccelerator()));
  options.signal?.throwIfAborted();

  const lab = { LAB_MODE: mode, LAB_ACCELERATOR: accelerator ?? '', LAB_SHARED: '/job/shared', LAB_CACHE: cacheFolder };
  const env = { ...options.env, ...lab };
  const job = createJobFolder(command, { cwd, env, user });
  const machine = { image, job, memory, accelerator, captureBytes: capture ? 65536 : headerBytes };
  const hosts = mode === 'pair' ? [1, 2] : [1];
  const followers = hosts.flatMap((host) =>
    ['stdout', 'stderr'].map((name) => follow(join(job, `${name}-${host}`), (bytes) => onOutput(bytes, name, host))),
  );

  const cpu = mode === 'uml' ? await (options.sharesCpu ? shareCpu() : claimCpu()) : undefined;
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(`ran out of time after ${seconds} s`), seconds * 1000);
  const interrupt = () => ending.abort('was interrupted');
  options.signal?.addEventListener('abort', interrupt);
  try {
    const results = await Promise.allSettled(
      hosts.map(async (host) => {
        const line = cpu
          ? [...cpu.prefix, ...umlCommand(machine)]
          : qemuCommand({ ...machine, host: hosts[1] && host });
        const consoleFile = join(job, `console-${host}`);
        await boot(line, job, consoleFile, ending.signal);
        const statusFile = join(job, `status-${host}`);
        const status = existsSync(statusFile) ? readFileSync(statusFile, 'utf8') : '';
        if (status) return Number(status);
        const reason = ending.signal.reason ?? 'crashed';
        ending.abort('lost its peer');
        const lastLines = consoleEnding(consoleFile);
        return Promise.reject(`guest ${host} ${reason}${lastLines && `; its console ended with:\n${lastLines}`}`);
      }),
    );
    if (capture) keepCapture(job, capture);
    const failures = results.filter(({ status }) => status === 'rejected');
    if (failures.length > 0) throw new GuestFailure(failures.map(({ reason }) => reason).join('\n'));
    return Math.max(...results.map(({ value }) => value));
  } finally {
    clearTimeout(timer);
    cpu?.release();
    options.signal?.removeEventListener('abort', interrupt);
    for (const stop of followers) stop();
    rmSync(dirname(job), { recursive: true, force: true });
  }
}

/** Resolves once the machine is off. It has a process group to itself, since User-Mode Linux signals its whole group. */
async function boot(commandLine, job, consoleFile, signal) {
  const output = openSync(consoleFile, 'a');
  const stdio = ['ignore', output, output];
  const machine = spawn('setpriv', ['--pdeathsig', 'TERM', ...commandLine], { cwd: job, stdio, detached: true });
  closeSync(output);
  const kill = () => process.kill(-machine.pid, 'SIGKILL');
  signal.addEventListener('abort', kill);
  await once(machine, 'exit').finally(() => signal.removeEventListener('abort', kill));
}

/** What follows a panic is the stack of the kernel's own last act, and the cause is before it. */
function consoleEnding(file) {
  const text = readFileSync(file, 'utf8').replace(/(Kernel panic.*)[\s\S]*/, '$1');
  return text.trimEnd().split('\n').slice(-40).join('\n');
}

function keepCapture(job, folder) {
  mkdirSync(folder, { recursive: true });
  for (const file of netdevs.map((name) => `${name}.pcap`)) {
    if (existsSync(join(job, file))) copyFileSync(join(job, file), join(folder, file));
  }
}

/**
 * Inside a virtual machine /dev/kvm may open and yet run nothing, so a guest is tried, once for each boot of the host and image.
 * @returns {Promise<'kvm' | 'tcg'>}
 */
export async function bestAccelerator() {
  if (process.env.LAB_EMULATE === '1') return 'tcg';
  try {
    accessSync('/dev/kvm', constants.R_OK | constants.W_OK);
  } catch {
    return 'tcg';
  }
  const file = `${imageFolder('qemu')}.accelerator`;
  const bootId = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  const [triedIn, answer] = existsSync(file) ? readFileSync(file, 'utf8').split(' ') : [];
  if (triedIn === bootId && answer) return answer;

  const trial = runInGuest([process.execPath, '-e', '0'], { accelerator: 'kvm', seconds: kvmTrialSeconds });
  const status = await trial.catch((error) => (error instanceof GuestFailure ? 1 : Promise.reject(error)));
  if (status !== 0) console.error('No guest boots under KVM here, so QEMU will emulate the processor.');
  const accelerator = status === 0 ? 'kvm' : 'tcg';
  writeFileSync(file, `${bootId} ${accelerator}`);
  return accelerator;
}
