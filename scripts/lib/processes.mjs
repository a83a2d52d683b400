import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

const hasGroups = process.platform !== 'win32';
/** @type {Set<() => void>} */
const running = new Set();
process.on('exit', () => {
  for (const end of running) end();
});

/** Turns the signals that end a process into an ordinary exit, which takes our children with it. */
export function exitOnSignals() {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(130));
}

/**
 * Runs a program for a bounded time and collects what it prints. Whatever it leaves in its process group is ended.
 * @param {string[]} command
 * @param {{ cwd?: string, env?: Record<string, string | undefined>, seconds?: number }} [options]
 * @returns {Promise<{ status: number, stdout: string, output: string }>} `output` has both streams, and why it ended.
 */
export function execute([program, ...args], { cwd = root, env = {}, seconds = 600 } = {}) {
  const stdio = ['ignore', 'pipe', 'pipe'];
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio, detached: hasGroups });
  let stdout = '';
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    stdout += text;
    output += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text) => {
    output += text;
  });

  const end = () => {
    try {
      if (child.pid) process.kill(hasGroups ? -child.pid : child.pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH' && error.code !== 'EPERM') throw error;
    }
  };
  running.add(end);
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    output += `\nRan out of time after ${seconds} s.\n`;
    end();
    // A daemon outside the group may hold these open.
    child.stdout.destroy();
    child.stderr.destroy();
  }, seconds * 1000);
  child.on('exit', end);
  child.on('error', (error) => {
    output += `${error.message}\n`;
  });
  return new Promise((resolve) => {
    child.on('close', (status, signal) => {
      clearTimeout(timer);
      running.delete(end);
      if (signal && !timedOut) output += `\nEnded by ${signal}.\n`;
      resolve({ status: timedOut ? 124 : (status ?? 128), stdout, output });
    });
  });
}

/**
 * Like `execute`, for a program that has to succeed.
 * @param {Parameters<typeof execute>} args
 * @returns {Promise<string>} Its standard output.
 */
export async function succeed(...args) {
  const { status, stdout, output } = await execute(...args);
  if (status !== 0) throw new Error(`${args[0].join(' ')} failed:\n${output.trimEnd()}`);
  return stdout;
}
