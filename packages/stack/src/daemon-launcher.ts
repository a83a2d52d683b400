// The program that `daemonize()` waits for. It starts the detached copy, and stands between it and the terminal until
// it is ready. Descriptor 3 is the log.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { type Launch, readyMark, TOKEN_VARIABLE } from './daemon-handshake.js';

const LOG = 3;
/** How long to wait for a dead copy's output to end, since a child of its own may hold the pipes. */
const DRAIN_MS = 1000;

const { args, timeout } = JSON.parse(process.argv[2] as string) as Launch;
const token = randomUUID();
const mark = readyMark(token);
const copy = spawn(process.execPath, args, {
  detached: true,
  stdio: ['ignore', 'pipe', 'pipe'],
  env: { ...process.env, [TOKEN_VARIABLE]: `${process.pid}:${token}` },
});

/** Relays to the terminal and the log up to the mark, at which it resolves, and from then on to the log alone. */
function relay(from: Readable, terminal: Writable): Promise<void> {
  let held: Buffer = Buffer.alloc(0);
  const show = (bytes: Buffer): void => {
    terminal.write(bytes);
    log(bytes);
  };
  terminal.on('error', () => {});
  return new Promise((resolve) => {
    const scan = (chunk: Buffer): void => {
      const bytes = Buffer.concat([held, chunk]);
      const at = bytes.indexOf(mark);
      const shown = at >= 0 ? at : startOfPartialMark(bytes);
      show(bytes.subarray(0, shown));
      held = bytes.subarray(at >= 0 ? bytes.length : shown);
      if (at < 0) return;
      log(bytes.subarray(at + mark.length));
      from.off('data', scan).on('data', log);
      resolve();
    };
    from.on('data', scan).on('end', () => show(held));
  });
}

function startOfPartialMark(bytes: Buffer): number {
  const at = bytes.lastIndexOf(0);
  return at >= 0 && bytes.subarray(at).equals(mark.subarray(0, bytes.length - at)) ? at : bytes.length;
}

function log(bytes: Buffer): void {
  try {
    writeSync(LOG, bytes);
  } catch (error) {
    copy.kill('SIGKILL');
    process.stderr.write(
      `verbline: cannot write the log file, so the daemon was killed: ${(error as Error).message}\n`,
    );
    process.exit(1);
  }
}

/**
 * Node has no dup2, so the copy cannot point its own descriptors at the log. A `cat` carries each pipe there instead,
 * native output and last words included, and ends with the daemon. It ignores the signals meant for the daemon, and if
 * the disk fills it drops the rest, since a broken pipe would take the daemon down.
 */
function handToLog(pipe: Readable): Promise<unknown> {
  const script = "trap '' HUP INT TERM; command -p cat || command -p cat >/dev/null";
  return once(spawn('/bin/sh', ['-c', script], { detached: true, cwd: '/', stdio: [pipe, LOG, 'ignore'] }), 'spawn');
}

function complain(text: string): void {
  const line = Buffer.from(`verbline: the daemon ${text}\n`);
  process.stderr.write(line);
  log(line);
}

async function waitForCopy(): Promise<number> {
  const closed = once(copy, 'close');
  const outcome = await Promise.race([
    Promise.all([relay(copy.stdout, process.stdout), relay(copy.stderr, process.stderr)]).then(() => 'ready'),
    once(copy, 'exit').then(() => Promise.race([closed, delay(DRAIN_MS)])),
    delay(timeout, 'late'),
  ]);
  if (outcome === 'ready') {
    await Promise.all([copy.stdout, copy.stderr].filter((pipe) => !pipe.destroyed).map(handToLog));
    return 0;
  }
  if (outcome === 'late') {
    copy.kill('SIGKILL');
    await Promise.race([closed, delay(DRAIN_MS)]);
    complain(`did not call ready() within ${timeout} ms, and was killed`);
    return 1;
  }
  complain(`${copy.signalCode ? `died of ${copy.signalCode}` : `exited with ${copy.exitCode}`} before it was ready`);
  return copy.signalCode ? 128 + constants.signals[copy.signalCode] : (copy.exitCode as number);
}

for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const) process.on(signal, () => copy.kill(signal));
const status = await waitForCopy();
await Promise.all([process.stdout, process.stderr].map((to) => new Promise((resolve) => to.write('', resolve))));
process.exit(status);
