// Runs the verbline command and other programs as a user would, apart from this machine's own configuration.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { portRange } from '../ports.js';
import { eventually } from '../wait.js';

export const bin = fileURLToPath(new URL('../../packages/cli/dist/bin.js', import.meta.url));
export const loopback = { name: 'TCP', type: 'async+posix', settings: {}, host: '127.0.0.1' };
export const sharedMemory = { ...loopback, name: 'shared memory', type: 'async+shm' };

const home = mkdtempSync(join(tmpdir(), 'verbline-test-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));
writeFileSync(join(home, 'defaults.conf'), '[global]\nms type = async+posix\n');

const inherited = Object.entries(process.env).filter(
  ([key]) => !/^(CEPH_|VERBLINE_|NOTIFY_SOCKET|NODE_DEBUG)/.test(key),
);
const environment = {
  ...Object.fromEntries(inherited),
  CEPH_CONF: join(home, 'defaults.conf'),
  VERBLINE_MS_BIND_PORT_MIN: String(portRange.min),
  VERBLINE_MS_BIND_PORT_MAX: String(portRange.max),
};

export const scratch = () => mkdtempSync(join(home, 'case-'));

export function flagsFor({ type, settings }) {
  return [`--ms-type=${type}`, ...Object.entries(settings).map(([key, value]) => `--${key}=${value}`)];
}

/** Starts a program. `ended` gives its status and output, and `said` waits for a pattern in either stream. */
export function start(program, args, { env, input, ...options } = {}) {
  const child = spawn(program, args.map(String), { env: { ...environment, ...env }, ...options });
  const chunks = { stdout: [], stderr: [] };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => chunks[name].push(chunk));
  const text = (name) => Buffer.concat(chunks[name]).toString();
  child.stdin.on('error', () => {});
  if (input !== undefined) child.stdin.end(input);
  const ended = once(child, 'close').then(([status, signal]) => {
    return { status, signal, stdout: text('stdout'), stderr: text('stderr'), bytes: Buffer.concat(chunks.stdout) };
  });
  const said = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(text('stderr')) ?? pattern.exec(text('stdout'));
        if (!match) return;
        child.stdout.off('data', look);
        child.stderr.off('data', look);
        resolve(match);
      };
      child.stdout.on('data', look);
      child.stderr.on('data', look);
      look();
      void ended.then(({ stderr }) => reject(new Error(`${args.join(' ')} ended without ${pattern}:\n${stderr}`)));
    });
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return ended;
  };
  return { child, ended, said, stop };
}

export const node = (args, options) => start(process.execPath, args, { input: '', ...options }).ended;
export const verbline = (args, options) => node([bin, ...args], options);

/** Starts a listening command, gives what it announced too, and kills it at the end of the test. */
export async function listening(t, args, options) {
  const running = start(process.execPath, [bin, ...args, '--json'], options);
  t.teardown(() => running.stop('SIGKILL'));
  const announced = JSON.parse((await running.said(/^\{"event":"listening".*(?=\n)/m))[0]);
  return { ...running, ...announced, at: `${announced.host}:${announced.port}` };
}

export { eventually as until };

export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export async function stopDaemon(pid, signal = 'SIGTERM') {
  if (isRunning(pid)) process.kill(pid, signal);
  await eventually(() => !isRunning(pid), `process ${pid} ends`);
}
