// npm start: shows that each backend works, RDMA on this machine's devices or else in the lab, and how fast it is.
import { existsSync, readdirSync } from 'node:fs';
import { places } from '../test/bench/places.mjs';
import { compare } from '../test/bench/report.mjs';
import { rxe, siw } from '../test/lab/devices.js';
import { runInGuest } from '../test/lab/guest.mjs';
import { imageFolder } from '../test/lab/images.mjs';
import { ownRdmaLinks, verbline } from './lib/own-devices.mjs';
import { execute, exitOnSignals } from './lib/processes.mjs';
import { newestNodeThatIsThere, setUp } from './lib/setup-steps.mjs';
import { Unavailable } from './lib/system-packages.mjs';

const rdmaTypes = ['async+rdma', 'async+iwarp'];
const printCheck = (type, text) => console.log(`  ${type.padEnd(13)}${text}`);

/**
 * `verbline perf` starts a second process, and compares every byte that comes back.
 * @param {(command: string[]) => Promise<{ status: number, stdout: string, output: string }>} run
 */
async function checkEchoes(type, host, where, run) {
  const workload = ['--size', '64,64K,1M', '--duration', '0.3'];
  const { status, stdout, output } = await run([
    ...verbline,
    'perf',
    '--json',
    '--ms-type',
    type,
    '--host',
    host,
    ...workload,
  ]);
  if (status !== 0) {
    printCheck(type, `FAILED on ${where}: ${output.trim()}`);
    process.exitCode = 1;
    return;
  }
  const echoes = JSON.parse(stdout).results.reduce((sum, { messages }) => sum + messages, 0);
  printCheck(type, `works on ${where}: ${echoes.toLocaleString('en')} echoes`);
}

async function checkOwnDevices() {
  await setUp('addon');
  const links = await ownRdmaLinks();
  for (const type of rdmaTypes) {
    const link = links.find((candidate) => candidate.type === type);
    if (link) await checkEchoes(type, link.host, `this machine's ${link.device}`, execute);
    else printCheck(type, 'skipped: no device of this kind has an IP address; `npx verbline devices` lists them');
  }
  return links.length > 0;
}

async function checkInLab() {
  // User-Mode Linux is much faster, but a first look should not wait for a kernel to compile.
  const mode = existsSync(imageFolder('uml')) ? 'uml' : 'qemu';
  await Promise.all([setUp(mode), setUp('addon')]);
  const run = async (command) => {
    const printed = { stdout: '', output: '' };
    const onOutput = (bytes, stream) => {
      if (stream === 'stdout') printed.stdout += bytes;
      printed.output += bytes;
    };
    const status = await runInGuest(command, { mode, onOutput, seconds: 300 });
    return { status, ...printed };
  };
  const guest = mode === 'uml' ? 'User-Mode Linux' : 'QEMU';
  await checkEchoes('async+rdma', rxe.host, `rxe, the kernel's software RoCE device, in ${guest}`, run);
  await checkEchoes('async+iwarp', siw.host, `siw, the kernel's software iWARP device, in ${guest}`, run);
}

/** @param {keyof typeof places} name @param {string} heading */
async function showSpeed(name, heading) {
  const printRow = (title, ...cells) =>
    console.log(`  ${title.padEnd(28)}${cells.map((cell = '') => cell.padStart(14)).join('')}`);
  const link = await places[name].link();
  const only = ['request-64', 'request-64k', 'stream-64k', 'stream-1m', 'http-100-1'];
  const plan = { only, onlyFirst: true, rounds: 1, warmUpSeconds: 1.5, seconds: 1, heap: false, settings: {} };
  console.log(`\n${heading}`);
  printRow('', link.type, 'Beside', 'Times faster');
  await places[name].run(link, { ...plan, node: newestNodeThatIsThere() }, (row) => {
    const [{ title, ours, label, steady }] = compare(row);
    printRow(title, ours, label, steady);
    for (const failure of row.failures) console.log(failure);
    if (row.failures.length > 0) process.exitCode = 1;
  });
}

async function showThisHost() {
  const printSkipped = (text) => printCheck('async+shm', text);
  console.log('On this machine. Echoes of 64 B, 64 KiB and 1 MiB between two processes, with every byte checked:');
  await checkEchoes('async+posix', '127.0.0.1', 'loopback', execute);
  await ifAvailable(printSkipped, async () => {
    await setUp('shm');
    await checkEchoes('async+shm', '127.0.0.1', 'shared memory', execute);
    await showSpeed('shm', 'Speed of shared memory on this machine, beside TCP:');
  });
}

/** A guest's speed would be that of its emulation, so speed comes from the stand-in unless the machine has a device. */
async function showRdma() {
  const printSkipped = (text) =>
    rdmaTypes.map((type, index) => printCheck(type, index ? 'skipped: for the same reason' : text));
  console.log('\nRDMA. The same echoes:');
  const hasDevices = existsSync('/sys/class/infiniband') && readdirSync('/sys/class/infiniband').length > 0;
  if (await ifAvailable(printSkipped, hasDevices ? checkOwnDevices : checkInLab)) {
    return showSpeed('own', "Speed of this machine's first RDMA device, with both ends on it:");
  }
  await ifAvailable(
    (text) => console.log(`\nThe stand-in for a card is ${text}`),
    async () => {
      await setUp('bypass');
      await showSpeed('bypass', "Speed of verbline's RDMA code on a stand-in for a card's data path:");
      console.log('The stand-in is memory with a 1 us delay. It shows what verbline costs, and not what a card does.');
    },
  );
}

/** @param {(text: string) => unknown} printSkipped @param {() => Promise<unknown>} work */
async function ifAvailable(printSkipped, work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    printSkipped(`skipped: ${error.message}`);
  }
}

exitOnSignals();
await setUp('build');
await showThisHost();
await showRdma();
console.log(
  '\nThese speeds need two free cores. docs/performance.md has the method, and `npm run bench` has more rows.',
);
