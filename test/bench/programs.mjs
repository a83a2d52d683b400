// The peers that are programs of their own. Each run starts a server and a client with matching arguments.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execute, succeed } from '../../scripts/lib/processes.mjs';

/** The longest wait for any of the benchmark's processes. */
export const answerSeconds = 120;

const floorSource = fileURLToPath(new URL('floor.c', import.meta.url));
const buildFolder = fileURLToPath(new URL('../../node_modules/.cache/verbline', import.meta.url));
const floor = join(
  buildFolder,
  `floor-${createHash('sha256').update(readFileSync(floorSource)).digest('hex').slice(0, 12)}`,
);

export async function buildFloor() {
  if (existsSync(floor)) return;
  mkdirSync(buildFolder, { recursive: true });
  const fresh = `${floor}.${process.pid}`;
  await succeed(['cc', '-O2', '-Wall', '-Wextra', '-Werror', floorSource, '-o', fresh, '-lrdmacm', '-libverbs']);
  renameSync(fresh, floor);
}

/** The numbers on the last line that starts as `pattern` does. */
function lastRow(output, pattern) {
  const line = output.split('\n').findLast((text) => pattern.test(text));
  return line?.trim().split(/\s+/).map(Number) ?? [];
}

/**
 * @typedef {{ host: string, port: number, device: string, pattern: string, size: number, count: number }} Run
 *
 * @typedef {object} Program
 * @property {(run: Run, isServer: boolean) => unknown[]} command
 * @property {(stdout: string, run: Run) => number} seconds
 * @property {RegExp} [mishaps] What it says when a race of its own has spoilt a run, which is then made again.
 */

/** @type {Record<string, Program>} */
export const programs = {
  floor: {
    command: ({ host, port, pattern, size, count }, isServer) => {
      return [floor, isServer ? 'listen' : 'connect', host, port, pattern, size, count];
    },
    seconds: (output) => Number(output),
  },
  // It makes its transfers one way and then the other, blocking, and prints the microseconds for each.
  rstream: {
    command: ({ host, port, pattern, size, count }, isServer) => [
      ...['rstream', isServer ? '-b' : '-s', host, '-p', port, '-T', 'b', '-S', size],
      ...(pattern === 'echo' ? ['-I', count, '-C', 1] : ['-I', 1, '-C', Math.ceil(count / 2), '-B', 2 ** 21]),
    ],
    seconds: (output, { pattern, count }) =>
      (lastRow(output, /^custom/).at(-1) * count * (pattern === 'echo' ? 2 : 1)) / 1e6,
  },
  // ib_send_lat prints half a round trip in microseconds, and ib_send_bw millions of messages a second.
  // They poll, as perftest does by default: with -e, ib_send_lat now and then waits for an event for ever.
  perftest: {
    command: ({ host, port, device, pattern, size, count }, isServer) => [
      ...[pattern === 'echo' ? 'ib_send_lat' : 'ib_send_bw', '-R', '-F', '-d', device, '-p', port, '-s', size],
      ...['-n', Math.max(count, 32), ...(pattern === 'echo' ? [] : ['-t', 32]), ...(isServer ? [] : [host])],
    ],
    seconds(output, { pattern, size, count }) {
      const row = lastRow(output, new RegExp(`^\\s*${size}\\s`));
      return pattern === 'echo' ? (row[5] * 2 * count) / 1e6 : count / (row[4] * 1e6);
    },
    // Both come of a pause at the wrong moment. It prints zeros if it cannot fit the cycles that it counted to the
    // clock. And it makes two connections, of which the second is rejected if its server is not yet listening again.
    mishaps: /Correlation coefficient r\^2.*|RDMA_CM_EVENT_REJECTED.*/,
  },
};

const MOST_RUNS = 8;

/**
 * Times one run of a program's client.
 * @param {string} name
 * @param {Omit<Run, 'port'>} run
 * @param {() => Promise<number>} serve Starts its server, and gives the port.
 * @returns {Promise<number>} Seconds.
 */
export async function timeProgram(name, run, serve) {
  const program = programs[name];
  for (let runs = 1; ; runs++) {
    const command = program.command({ ...run, port: await serve() }, false).map(String);
    const { status, stdout, output } = await execute(command, { seconds: answerSeconds });
    const seconds = status === 0 ? program.seconds(stdout, run) : Number.NaN;
    if (seconds > 0 && Number.isFinite(seconds)) return seconds;
    const mishap = program.mishaps?.exec(output)?.[0];
    if (!mishap || runs === MOST_RUNS) throw new Error(`${command.join(' ')} gave no figure:\n${output.trimEnd()}`);
    console.error(`${command[0]} runs again, since it said: ${mishap}`);
  }
}
