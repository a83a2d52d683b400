// npm run bench [-- OPTION... ROW...]
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { exitOnSignals, root } from '../../scripts/lib/processes.mjs';
import { newestNodeThatIsThere } from '../../scripts/lib/setup-steps.mjs';
import { Unavailable } from '../../scripts/lib/system-packages.mjs';
import { places } from './places.mjs';
import { compare, fillPage, terminalHeading, terminalLines } from './report.mjs';
import { chosenRows } from './rounds.mjs';

const usualPlaces = ['bypass', 'shm', 'tcp', 'rxe', 'siw'];
const usage = `Usage: npm run bench [-- OPTION... ROW...]

A ROW is an id such as request-64k, or its first words, such as request. With none, all rows run.

  --on A,B         where to measure; default ${usualPlaces.join()}
${Object.entries(places)
  .map(([name, { title }]) => `      ${name.padEnd(13)}${title}`)
  .join('\n')}
  --against DIR    compare with another built checkout
  --rounds N       fresh processes for each figure; default 1, or 3 with --write-docs
  --seconds S      the length of each steady measurement; default 1.5
  --node PROGRAM   the Node to measure on; default the newest long-term one if it is set up, else this one
  --heap, --no-heap  whether to repeat each figure with a 200 MB heap; by default for bulk rows
  --set KEY=VALUE  a setting for our transport; may be repeated
  --quick          no warm-up and hardly any time, which shows only that the rows run
  --json FILE      keep every round's figures
  --profile DIR    write each Node process's CPU profile under DIR/ROW/CONTENDER
  --write-docs     write the tables of docs/performance.md
  --list           name the rows, and run nothing

Exits with 1 if anything failed to run. A missed target is reported, and is not a failure.`;

function refuse(message) {
  console.error(`bench: ${message}`);
  process.exit(2);
}

function parseCommandLine() {
  const typed = (type, ...names) => Object.fromEntries(names.map((name) => [name, { type }]));
  const options = {
    ...typed('string', 'on', 'rounds', 'seconds', 'json', 'profile', 'against', 'node'),
    ...typed('boolean', 'heap', 'no-heap', 'quick', 'write-docs', 'list', 'help'),
    set: { type: 'string', multiple: true, default: [] },
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(`${error.message}; see --help`);
  }
}

const { values: options, positionals: only } = parseCommandLine();
if (options.help) {
  console.log(usage);
  process.exit(0);
}
const { quick, set, 'write-docs': writesDocs, rounds = writesDocs ? 3 : 1, seconds = quick ? 0.02 : 1.5 } = options;
const chosen = options.on?.split(',') ?? usualPlaces;
for (const name of chosen) if (!Object.hasOwn(places, name)) refuse(`there is no place "${name}"; see --help`);
if (!/^[1-9]\d*$/.test(rounds)) refuse(`--rounds takes a whole number from 1 up, not "${rounds}"`);
if (!(seconds > 0 && seconds <= 60)) refuse(`--seconds takes a number above 0 and up to 60, not "${seconds}"`);
if (writesDocs && (only.length > 0 || quick || set.length > 0 || options.profile || chosen.includes('own'))) {
  refuse(`--write-docs takes all rows at full length with default settings, on ${usualPlaces.join(', ')}`);
}
if (options.profile && chosen.some((name) => places[name].isGuest)) {
  refuse("a guest's files are lost when it stops; give --profile with --on bypass, shm, tcp or own");
}
const pairs = set.map((pair) => /^(\w+)=(.*)$/.exec(pair)?.slice(1) ?? refuse(`--set takes KEY=VALUE, not "${pair}"`));

const node = options.node ?? newestNodeThatIsThere();

/** @type {import('./rounds.mjs').Plan} */
const plan = {
  only,
  rounds: Number(rounds),
  seconds: Number(seconds),
  warmUpSeconds: quick ? 0 : 2,
  heap: options.heap ?? (options['no-heap'] || quick ? false : undefined),
  node,
  against: options.against && resolve(options.against),
  settings: Object.fromEntries(pairs),
  profileFolder: options.profile && resolve(options.profile),
};

const links = Object.fromEntries(
  await Promise.all(chosen.map(async (name) => [name, await places[name].link()])).catch(({ message }) =>
    refuse(message),
  ),
);
const idsAt = (name, rows = only) => chosenRows(links[name], { only: rows }).map(({ id }) => id);
for (const row of only) {
  if (chosen.every((name) => idsAt(name, [row]).length === 0)) refuse(`there is no row "${row}"; see --list`);
}
if (options.list) {
  for (const name of chosen) console.log(`${name.padEnd(8)}${idsAt(name).join(' ')}`);
  process.exit(0);
}

const sections = [];

/** Places that run at the same time give their lines back, to be printed when all have ended. */
async function runPlace(name, isAlone) {
  const section = { name, rows: [] };
  const held = [];
  const print = isAlone ? console.log : (text) => held.push(text);
  print(`\n${places[name].title}\n${terminalHeading}`);
  try {
    await places[name].run(links[name], plan, (row) => {
      section.rows.push(row);
      print(terminalLines(row));
    });
    sections.push(section);
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    print(`Could not run: ${error.message}`);
    process.exitCode = 1;
  }
  return held;
}

exitOnSignals();
const wanted = chosen.filter((name) => idsAt(name).length > 0);
// A guest has one CPU, so each can have a core of its own. The other places need two.
const together = wanted.filter((name) => places[name].isGuest && availableParallelism() > 1);
for (const name of wanted.filter((each) => !together.includes(each))) await runPlace(name, true);
const held = await Promise.all(together.map((name, index) => runPlace(name, index === 0)));
for (const text of held.flat()) console.log(text);

const machine = `${availableParallelism()} cores of ${cpus()[0].model.trim()}, with Node ${execFileSync(node, ['-p', 'process.versions.node'], { encoding: 'utf8' }).trim()}`;
const note = `${rounds} round${rounds > 1 ? 's' : ''} on ${new Date().toISOString().slice(0, 10)}, on ${machine}.`;
const rows = sections.flatMap((section) => section.rows);
const targets = rows.flatMap(compare).filter(({ met }) => met !== undefined);
const failed = rows.filter(({ failures }) => failures.length > 0);
console.log(
  `\n${note}\nTargets met: ${targets.filter(({ met }) => met).length} of ${targets.length}. Rows that failed: ${failed.length}.`,
);
if (failed.length > 0) process.exitCode = 1;

if (options.json) writeFileSync(options.json, `${JSON.stringify({ note, sections }, null, 2)}\n`);
for (const section of writesDocs ? sections : []) {
  const page = join(root, 'docs/performance.md');
  if (section.rows.some((row) => failed.includes(row))) console.error(`The ${section.name} table is left as it was.`);
  else writeFileSync(page, fillPage(readFileSync(page, 'utf8'), section, note));
}
