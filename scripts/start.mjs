// npm start: shows that each backend works, on this machine's RDMA devices or else in the lab, and then how fast it is.
import { existsSync, readdirSync } from 'node:fs';
import { places } from '../test/bench/places.mjs';
import { compare } from '../test/bench/report.mjs';
import { rxe, siw } from '../test/lab/devices.js';
import { runInGuest } from '../test/lab/guest.mjs';
import { imageFolder } from '../test/lab/images.mjs';
import { ownRdmaLinks, verbline } from './lib/own-devices.mjs';
import { execute, exitOnSignals } from './lib/processes.mjs';
import { setUp } from './lib/setup-steps.mjs';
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

/** A guest's speed would be that of its emulation, so this uses the stand-in unless the machine has a device. */
async function showSpeed(place) {
  const printRow = (cells) =>
    console.log(
      `  ${cells[0].padEnd(26)}${cells
        .slice(1)
        .map((cell) => cell.padStart(13))
        .join('')}`,
    );
  const link = await place.link();
  const only = ['request-64', 'request-64k', 'request-1m', 'stream-64k', 'stream-1m'];
  console.log(`\nSpeed, in programs that have just started. ${place.title}.`);
  printRow(['', link.type, 'node:net', 'ratio']);
  await place.run(
    link,
    { only, beside: 'node:net', rounds: 1, warmUpSeconds: 0.45, seconds: 0.4, settings: {} },
    (row) => {
      const [title, ours, theirs, ratio] = compare(row)[0].cells;
      printRow([title, ours, theirs.replace('node:net: ', ''), ratio]);
      for (const failure of row.failures) console.log(failure);
      if (row.failures.length > 0) process.exitCode = 1;
    },
  );
  if (place === places.bypass)
    console.log('The stand-in is shared memory with a 1 us delay, and is not a card. It needs two free cores.');
  console.log('docs/performance.md has the method, and `npm run bench` has more rows.');
}

const skipped = (print) => (error) =>
  error instanceof Unavailable ? print(`skipped: ${error.message}`) : Promise.reject(error);

exitOnSignals();
await setUp('build');
console.log('Echoes of 64 B, 64 KiB and 1 MiB between two processes, with every byte checked:');
await checkEchoes('async+posix', '127.0.0.1', "this machine's loopback", execute);
const hasDevices = existsSync('/sys/class/infiniband') && readdirSync('/sys/class/infiniband').length > 0;
const hasOwnLink = await (hasDevices ? checkOwnDevices() : checkInLab()).catch(
  skipped((text) =>
    rdmaTypes.forEach((type, index) => void printCheck(type, index ? 'skipped: for the same reason' : text)),
  ),
);
await showSpeed(hasOwnLink ? places.own : places.bypass).catch(skipped((text) => console.log(`  ${text}`)));
