// npm test [-- OPTION... FILTER...]
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { exitOnSignals } from './lib/processes.mjs';
import { createScheduler } from './lib/scheduler.mjs';
import { setUp } from './lib/setup-steps.mjs';
import { jobsOf, suites } from './lib/suites.mjs';
import { Unavailable } from './lib/system-packages.mjs';

const usualSuites = ['checks', 'host', 'conformance'];
const suitesForFilters = ['checks', 'host', 'bypass', 'lab', 'pair', 'system'];
const usage = `Usage: npm test [-- OPTION... FILTER...]

Runs the files whose paths contain a FILTER, or with none the suites ${usualSuites.join(', ')}.

  --suite A,B  the suites to run, or all:
${Object.entries(suites)
  .map(([name, { purpose }]) => `      ${name.padEnd(13)}${purpose}`)
  .join('\n')}
  --no-skip    fail, and do not skip, when this machine cannot run a suite
  --jobs N     how many cores to use
  --verbose    print each file's whole output
  --list       name the files, and run nothing`;

function refuse(message) {
  console.error(`${message}\n\n${usage}`);
  process.exit(2);
}

function parseCommandLine() {
  const flag = { type: 'boolean' };
  const options = { suite: { type: 'string' }, jobs: { type: 'string' } };
  try {
    const flags = { 'no-skip': flag, verbose: flag, list: flag, help: flag };
    return parseArgs({ options: { ...options, ...flags }, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

const { values: options, positionals: filters } = parseCommandLine();
if (options.help) {
  console.log(usage);
  process.exit(0);
}
const chosen =
  (options.suite === 'all' ? Object.keys(suites) : options.suite?.split(',')) ??
  (filters.length > 0 ? suitesForFilters : usualSuites);
for (const name of chosen) if (!Object.hasOwn(suites, name)) refuse(`There is no suite "${name}".`);
const cores = Number(options.jobs ?? Math.min(availableParallelism(), 8));
if (!Number.isInteger(cores) || cores < 1) refuse(`--jobs takes a whole number from 1 up, not "${options.jobs}".`);
const isWanted = (name) => filters.length === 0 || filters.some((filter) => name.includes(filter));
const jobs = chosen
  .flatMap((suite) => jobsOf(suite, chosen, isWanted))
  // Those that need every core come first and then the longest, so that no core waits long for another.
  .sort((one, other) => (other.cores ?? 1) - (one.cores ?? 1) || other.seconds - one.seconds);
if (jobs.length === 0) refuse(`Nothing in ${chosen.join(', ')} matches ${filters.join(' or ') || 'its pattern'}.`);
if (options.list) {
  for (const { suite, name } of jobs) console.log(`${suite.padEnd(12)} ${name}`);
  process.exit(0);
}

// tap and its parser are among the dependencies.
await setUp('dependencies');
await (await import('../test/tap/bundle.cjs')).bundleTap();
const { addCounts, failureReport, readResults } = await import('./lib/tap-counts.mjs');

const schedule = createScheduler(cores);
const setUpFailures = new Map();
const explained = new Set();

function report(job, counts, seconds, details) {
  const outcome = (counts.failed && 'FAIL') || (counts.passed && 'ok') || 'skip';
  const time = seconds === undefined ? '' : `${seconds.toFixed(1)} s`;
  const summary = Object.entries(counts).flatMap(([word, count]) => (count ? [`${count} ${word}`] : []));
  console.log(`${outcome.padEnd(4)} ${time.padStart(8)}  ${job.suite.padEnd(11)} ${job.name} (${summary.join(', ')})`);
  for (const text of details) console.log(text.trimEnd().replace(/^/gm, '      '));
  return counts;
}

/** @param {import('./lib/suites.mjs').Job} job */
async function runJob(job) {
  const maySkip = (error) => error instanceof Unavailable && !options['no-skip'];
  const failures = [...job.needs, ...(job.wants ?? [])].filter((step) => setUpFailures.has(step));
  const error = setUpFailures.get(
    failures.find((step) => job.needs.includes(step) || !maySkip(setUpFailures.get(step))),
  );
  if (error) {
    const skipped = Number(maySkip(error));
    const details = explained.has(error.message) ? [] : [error.message];
    explained.add(error.message);
    return report(job, { passed: 0, failed: 1 - skipped, skipped }, undefined, details);
  }
  return schedule(job, async () => {
    const began = performance.now();
    const results = await job.run().catch((error) => [{ status: 1, output: error.stack }]);
    const read = results.map(({ output, status }) => readResults(job.plain ? '' : output, status));
    const passed = Number(results[0].status === 0);
    const counts = job.plain ? { passed, failed: 1 - passed, skipped: 0 } : addCounts(read.map((each) => each.counts));
    const details = results.flatMap(({ output }, index) => {
      if (options.verbose) return [output];
      if (counts.failed) return [failureReport(output) || 'It printed nothing.'];
      return read[index].skipReasons.map((reason) => `skipped: ${reason}`);
    });
    return report(job, counts, (performance.now() - began) / 1000, details);
  });
}

exitOnSignals();
const began = performance.now();
// No test starts until the set-up is over, which keeps the queue in order. Each job reports its own steps' failures.
const needed = new Set(jobs.flatMap(({ needs, wants = [] }) => [...needs, ...wants]));
await Promise.all([...needed].map((step) => setUp(step).catch((error) => setUpFailures.set(step, error))));
const counts = await Promise.all(jobs.map(runJob));

const { passed, failed, skipped } = addCounts(counts);
console.log(`\n${jobs.length} files and checks in ${Math.round((performance.now() - began) / 1000)} s`);
for (const [index, job] of jobs.entries()) {
  if (counts[index].failed) console.log(`Failed: npm test -- --suite ${job.suite} ${job.name}`);
}
console.log(`${passed} passed, ${failed} failed, ${skipped} skipped`);
process.exitCode = failed > 0 ? 1 : 0;
