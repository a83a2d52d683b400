// Where the rows can run. Each place runs rounds.mjs, and passes on the rows that it prints.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ownRdmaLinks } from '../../scripts/lib/own-devices.mjs';
import { root } from '../../scripts/lib/processes.mjs';
import { setUp } from '../../scripts/lib/setup-steps.mjs';
import { bypassSetup } from '../bypass/bypass.mjs';
import { rxe, siw } from '../lab/devices.js';
import { runInGuest } from '../lab/guest.mjs';
import { buildBaseline } from './measure.mjs';
import { roundsFile } from './rounds.mjs';

/** @typedef {(command: string[], onOutput: (bytes: Buffer, stream: string) => void) => Promise<number>} Runner */

/** @type {Runner} */
async function onHost([program, ...args], onOutput) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  process.once('exit', () => child.kill());
  child.stdout.on('data', (bytes) => onOutput(bytes, 'stdout'));
  return (await once(child, 'close'))[0];
}

/** @type {Runner} */
async function onBypass(command, onOutput) {
  const prefix = await setUp('bypass');
  await buildBaseline(true);
  return onHost([...prefix, ...command], onOutput);
}

/** @type {Runner} */
async function inGuest(command, onOutput) {
  await Promise.all([setUp('addon'), setUp('uml')]);
  await buildBaseline(false);
  // Each measurement has its own deadline, and the rounds are as many as were asked for.
  return runInGuest(command, { mode: 'uml', cwd: root, seconds: 86_400, onOutput });
}

/** @type {Runner} */
async function inPair(command, onOutput) {
  await setUp('addon');
  return runInGuest(command, { mode: 'pair', cwd: root, seconds: 86_400, onOutput });
}

/** @param {Runner} runner */
const runWith = (runner) => async (link, plan, onRow) => {
  let unread = '';
  const status = await runner(
    [plan.node ?? process.execPath, roundsFile, JSON.stringify([link, plan])],
    (bytes, stream) => {
      if (stream === 'stderr') return void process.stderr.write(bytes);
      const lines = (unread + bytes).split('\n');
      unread = lines.pop();
      for (const line of lines) onRow(JSON.parse(line));
    },
  );
  if (status !== 0) throw new Error(`The benchmark ended with status ${status} on ${link.device ?? 'TCP'}`);
};

const guest = (title, link) => ({ title, link: () => link, run: runWith(inGuest), isGuest: true });

async function firstOwnLink() {
  const [link] = await ownRdmaLinks();
  if (!link) throw new Error('no RDMA device of this machine has an IP address; `npx verbline devices` lists them');
  return link;
}

export const places = {
  bypass: {
    title: "The bypass stand-in: verbline's own cost on a card's data path, on this machine's cores",
    link: () => bypassSetup,
    run: runWith(onBypass),
  },
  shm: {
    title: 'Shared memory between two processes of this machine',
    link: () => ({ type: 'async+shm', host: '127.0.0.1' }),
    run: runWith((...job) => setUp('shm').then(() => onHost(...job))),
  },
  tcp: {
    title: "TCP on this machine's loopback",
    link: () => ({ type: 'async+posix', host: '127.0.0.1' }),
    run: runWith(onHost),
  },
  rxe: guest('rxe (software RoCE) in User-Mode Linux', { type: 'async+rdma', ...rxe }),
  siw: guest('siw (software iWARP) in User-Mode Linux', { type: 'async+iwarp', ...siw }),
  pair: {
    title: 'Two rxe links between a pair of QEMU guests, each limited to 24 Mbit/s',
    link: () => ({ type: 'async+rdma', ...rxe, rate: '24mbit' }),
    run: runWith(inPair),
  },
  own: { title: "This machine's first RDMA device, with both ends on it", link: firstOwnLink, run: runWith(onHost) },
};
