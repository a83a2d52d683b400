// npm run bench [-- OPTION...]
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ownRdmaLinks } from '../../scripts/lib/own-devices.mjs';
import { exitOnSignals, root } from '../../scripts/lib/processes.mjs';
import { setUp } from '../../scripts/lib/setup-steps.mjs';
import { Unavailable } from '../../scripts/lib/system-packages.mjs';
import { rxe, siw } from '../lab/devices.js';
import { runInGuest } from '../lab/guest.mjs';
import { connectToAgent, serveAgent } from './agent.mjs';
import { drawChart } from './chart.mjs';
import { buildFloor } from './programs.mjs';
import { rowsFor } from './rows.mjs';
import { runSession, sessionFile } from './session.mjs';
import { fillPage, terminalLines } from './tables.mjs';

const labLinks = [
  { type: 'async+rdma', host: rxe.host, device: rxe.device },
  { type: 'async+iwarp', host: siw.host, device: siw.device },
];
const loopback = { host: '127.0.0.1' };
const places = ['host', 'uml', 'qemu'];
const idsAt = (place) => [...new Set(rowsFor(place, loopback, {}).map(({ id }) => id))];

const usage = `Usage: npm run bench [-- OPTION...]

  --only A,B        these places, or the rows whose ids start so:
${places.map((place) => `      ${place.padEnd(6)}${idsAt(place).join(' ')}`).join('\n')}
  --device NAME     rxe0 or siw0 alone
  --rounds N        default 5
  --seconds S       the length of each measurement; default 0.4
  --set KEY=VALUE   a setting for our RDMA transports; may be repeated
  --quick           one short round, which shows only that the benchmark runs
  --json FILE       every figure as JSON; - for standard output
  --svg FILE        the chart
  --write-docs      the tables into docs/performance.md, and the chart beside it
  --listen ADDRESS  on one of two machines with cards: serve on this address of its card
  --connect ADDRESS on the other: measure against it

Exits with 1 if anything failed to run. A missed target is reported, and is not a failure.`;

function refuse(message) {
  console.error(`bench: ${message}`);
  process.exit(2);
}

function parseCommandLine() {
  const typed = (type, ...names) => Object.fromEntries(names.map((name) => [name, { type }]));
  const options = {
    ...typed('string', 'only', 'device', 'rounds', 'seconds', 'json', 'svg', 'listen', 'connect'),
    ...typed('boolean', 'quick', 'write-docs', 'help'),
    set: { type: 'string', multiple: true, default: [] },
  };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    return refuse(`${error.message}; see --help`);
  }
}

/** @returns {import('./rounds.mjs').Plan} */
function planFrom({ only, device, quick, rounds = quick ? 1 : 5, seconds = quick ? 0.02 : 0.4, set, ...rest }) {
  if (!(Number.isInteger(Number(rounds)) && rounds >= 1))
    refuse(`--rounds takes a whole number from 1 up, not "${rounds}"`);
  if (!(seconds > 0 && seconds <= 30)) refuse(`--seconds takes a number above 0 and up to 30, not "${seconds}"`);
  if (device && !labLinks.some((link) => link.device === device))
    refuse(`--device takes rxe0 or siw0, not "${device}"`);
  for (const name of only?.split(',') ?? []) {
    const isKnown = places.some((place) => place === name || idsAt(place).some((id) => id.startsWith(name)));
    if (!isKnown) refuse(`no place or row is called "${name}"; --help lists them`);
  }
  if (rest['write-docs'] && (only || device || quick || rest.connect || set.length > 0 || rounds < 5)) {
    refuse('--write-docs takes a whole run in the lab, of five rounds or more, with default settings');
  }
  const pairs = set.map(
    (pair) => pair.match(/^(\w+)=(.*)$/)?.slice(1) ?? refuse(`--set takes KEY=VALUE, not "${pair}"`),
  );
  return {
    only: only?.split(','),
    rounds: Number(rounds),
    seconds: Number(seconds),
    quick,
    settings: Object.fromEntries(pairs),
  };
}

async function runGuestSession(session, onRow) {
  await Promise.all([setUp('addon'), setUp(session.place)]);
  await buildFloor();
  let unread = '';
  const onOutput = (bytes, stream) => {
    if (stream === 'stderr') return void process.stderr.write(bytes);
    const lines = (unread + bytes).split('\n');
    unread = lines.pop();
    for (const line of lines) onRow(JSON.parse(line));
  };
  const seconds = 900 + session.plan.rounds * session.plan.seconds * 1500;
  const command = [process.execPath, sessionFile, JSON.stringify(session)];
  const status = await runInGuest(command, { mode: session.place, cwd: root, seconds, onOutput });
  if (status !== 0) throw new Error(`the benchmark ended with status ${status} in the guest`);
}

async function runHere(plan, device, onRow) {
  const links = labLinks.filter((link) => !device || link.device === device);
  for (const place of places.filter((name) => rowsFor(name, loopback, plan).length > 0)) {
    try {
      if (place === 'host') await runSession({ place, links: [loopback], plan }, onRow);
      else await runGuestSession({ place, links, plan }, onRow);
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      console.error(`Could not run the ${place} rows: ${error.message}`);
      process.exitCode = 1;
    }
  }
}

async function ownLink(address) {
  const links = await ownRdmaLinks();
  const known = links.map(({ host, device }) => `${host} (${device})`).join(', ') || 'none';
  return (
    links.find(({ host }) => host === address) ??
    refuse(`${address} is on no RDMA device of this machine, which has ${known}`)
  );
}

async function runBetweenMachines({ listen, connect }, plan, onRow) {
  await buildFloor();
  if (listen) return serveAgent(await ownLink(listen), plan.settings);
  const agent = await connectToAgent(connect).catch(({ message }) => refuse(message));
  const link = { ...(await ownLink(agent.localAddress)), host: connect };
  await runSession({ place: 'machines', links: [link], plan }, onRow, agent);
}

const options = parseCommandLine();
if (options.help) {
  console.log(usage);
  process.exit(0);
}
const plan = planFrom(options);
const say = options.json === '-' ? console.error : console.log;
const rows = [];
const onRow = (row) => {
  rows.push(row);
  say(terminalLines(row));
};

exitOnSignals();
if (options.listen || options.connect) await runBetweenMachines(options, plan, onRow);
else await runHere(plan, options.device, onRow);
if (options.listen) process.exit();

const judged = rows.flatMap(({ comparisons }) => comparisons).filter(({ met }) => met !== undefined);
const failures = rows.flatMap((row) => Object.keys(row.failures)).length;
say(
  `\nMedians of ${plan.rounds} rounds, with the least and the most. Targets met: ${judged.filter(({ met }) => met).length} of ${judged.length}. Failures: ${failures}.`,
);
if (failures > 0) process.exitCode = 1;

const machine = `${availableParallelism()} cores of ${cpus()[0].model.trim()}, with Node ${process.versions.node}`;
const report = { version: 1, date: new Date().toISOString().slice(0, 10), machine, ...plan, rows };
if (options.json === '-') console.log(JSON.stringify(report));
else if (options.json) writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`);
if (options.svg) writeFileSync(options.svg, drawChart(rows));
if (options['write-docs'] && process.exitCode)
  console.error('The docs are left as they were, since not everything ran.');
else if (options['write-docs']) {
  const page = join(root, 'docs/performance.md');
  writeFileSync(page, fillPage(readFileSync(page, 'utf8'), report));
  writeFileSync(join(root, 'docs/performance.svg'), drawChart(rows));
}
