// npm start: one workload over each backend, on this machine's RDMA devices if it has any, and otherwise in the lab.
import { existsSync, readdirSync } from 'node:fs';
import { rxe, siw } from '../test/lab/devices.js';
import { runInGuest } from '../test/lab/guest.mjs';
import { imageFolder } from '../test/lab/images.mjs';
import { ownRdmaLinks, verbline } from './lib/own-devices.mjs';
import { execute, exitOnSignals } from './lib/processes.mjs';
import { setUp } from './lib/setup-steps.mjs';
import { Unavailable } from './lib/system-packages.mjs';

const rdmaTypes = ['async+rdma', 'async+iwarp'];
const columns = [
  ['ms_type', -13],
  ['where', -26],
  ['64 B p50', 10],
  ['64 B p99', 10],
  ['64 KiB echoes', 15],
  ['1 MiB echoes', 14],
];

function printRow(cells) {
  const pad = (cell, width) => (width < 0 ? cell.padEnd(-width) : cell.padStart(width));
  console.log(cells.map((cell, index) => pad(cell, columns[index][1])).join(''));
}

const printSkipped = (type, reason) => console.log(`${type.padEnd(13)}skipped: ${reason}`);

/** @param {(command: string[]) => Promise<{ status: number, stdout: string, output: string }>} run */
async function measure(type, host, where, run) {
  const workload = ['--size', '64,64K,1M', '--duration', '2'];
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
    console.log(`${type.padEnd(13)}failed on ${where}: ${output.trim()}`);
    process.exitCode = 1;
    return;
  }
  const [small, ...large] = JSON.parse(stdout).results;
  const latencies = [small.p50Us, small.p99Us].map((us) => `${Math.round(us)} us`);
  printRow([
    type,
    where,
    ...latencies,
    ...large.map(({ megabytesPerSecond }) => `${megabytesPerSecond.toFixed(1)} MB/s`),
  ]);
}

async function onOwnDevices() {
  const links = await ownRdmaLinks();
  for (const type of rdmaTypes) {
    const link = links.find((candidate) => candidate.type === type);
    if (link) await measure(type, link.host, `${link.device} on this machine`, execute);
    else printSkipped(type, 'no device of this kind has an IP address; `npx verbline devices` lists them');
  }
}

async function inLab() {
  // User-Mode Linux is much the faster, but is not worth a kernel's compile to a first look.
  const hasUml = existsSync(imageFolder('uml'));
  await Promise.all([setUp(hasUml ? 'uml' : 'qemu'), setUp('addon')]);
  const mode = hasUml ? 'uml' : 'qemu';
  const run = async (command) => {
    const printed = { stdout: '', output: '' };
    const onOutput = (bytes, stream) => {
      if (stream === 'stdout') printed.stdout += bytes;
      printed.output += bytes;
    };
    const status = await runInGuest(command, { mode, onOutput, seconds: 300 });
    return { status, ...printed };
  };
  const guest = hasUml ? 'User-Mode Linux' : 'QEMU';
  await measure('async+posix', rxe.host, `TCP in ${guest}`, run);
  await measure('async+rdma', rxe.host, `rxe in ${guest}`, run);
  await measure('async+iwarp', siw.host, `siw in ${guest}`, run);
  console.log("\nrxe and siw are the kernel's software devices, in a guest that is far slower than this machine.");
  console.log("Compare the guest's rows with each other only. They say nothing of an RDMA card's speed.");
}

exitOnSignals();
await setUp('build');
printRow(columns.map(([title]) => title));
await measure('async+posix', '127.0.0.1', 'TCP on this machine', execute);
try {
  const hasDevices = existsSync('/sys/class/infiniband') && readdirSync('/sys/class/infiniband').length > 0;
  await (hasDevices ? setUp('addon').then(onOwnDevices) : inLab());
} catch (error) {
  if (!(error instanceof Unavailable)) throw error;
  for (const type of rdmaTypes) printSkipped(type, type === rdmaTypes[0] ? error.message : 'for the same reason');
}
