// Takes one figure, from a server and a client that are started for it alone.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { compile } from '../bypass/compile.mjs';
import { labHost } from '../lab/devices.js';
import { meet } from '../lab/pair.js';

/**
 * @typedef {object} Job
 * @property {string} implementation A module of implementations/, or `c`.
 * @property {string} [type] The ms_type, if it is ours.
 * @property {string} [build] The checkout that it imports verbline from.
 * @property {Record<string, string>} [settings]
 * @property {string} host
 * @property {'request' | 'stream' | 'connect' | 'idle' | 'read' | 'write' | 'readv'} pattern
 * @property {string[]} [cards] In a pair of guests, the addresses of the region.
 * @property {number} size
 * @property {number} [depth] Requests in flight.
 * @property {number} [connections]
 * @property {number} [perSecond] Requests begin at this rate, whatever is in flight.
 * @property {boolean} [onread] Read with `onread`, and write from `allocate` where there is one.
 * @property {boolean} [into] Replies land in a buffer of the caller's.
 * @property {boolean} [borrow] The handler borrows its request.
 * @property {number} [backgroundBytes] The size of replies that are fetched meanwhile.
 * @property {string} [routes] Run under the preload, with these `ms_routes`.
 * @property {boolean} [lowLockLimit] Run under 8 MiB of locked memory.
 * @property {boolean} [usesEachOnce] Each connection carries one request before it goes idle.
 * @property {boolean} [overUnixSocket] For `node:net`.
 * @property {boolean} [onOneCore] Both ends share one core.
 * @property {boolean} [isLoaded] Each core also has a process that never sleeps.
 * @property {number} [heapBytes]
 * @property {string} [profileFolder] Where both processes write their CPU profiles.
 * @property {string} probe What process-main.mjs measures.
 * @property {number} warmUpSeconds
 * @property {number} seconds
 */

const DEADLINE_SECONDS = 120;
const processMain = fileURLToPath(new URL('process-main.mjs', import.meta.url));
const underLowLockLimit = ['prlimit', '--memlock=8388608', 'setpriv', '--bounding-set=-ipc_lock'];

const onFirstCore = () => ['taskset', '-c', /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status'))[1]];

/** It ends by itself if this process is killed. */
function startBusyProcess() {
  const loop = `while kill -0 ${process.pid}; do :; done`;
  return spawn('sh', ['-c', loop], { stdio: 'ignore' });
}

/** @param {boolean} forBypass */
export function buildBaseline(forBypass) {
  return compile('baseline', ['test/bench/baseline.c'], [forBypass ? '-DBYPASS' : '-lrdmacm', '-libverbs']);
}

/** @param {Job} job */
function preloadVariables({ type, routes, settings }) {
  const all = Object.entries({ ms_type: type, ms_routes: routes, ...settings });
  return Object.fromEntries(all.map(([key, value]) => [`VERBLINE_${key.toUpperCase()}`, value]));
}

/** @param {'serve' | 'measure'} role @param {Job} job */
function startProcess(role, job) {
  const preload = job.routes ? ['--import', import.meta.resolve('verbline/register')] : [];
  const profile = job.profileFolder ? ['--cpu-prof', `--cpu-prof-dir=${job.profileFolder}`] : [];
  const command = [process.execPath, ...profile, ...preload, processMain, role, JSON.stringify(job)];
  const [program, ...args] = [
    ...(job.lowLockLimit ? underLowLockLimit : []),
    ...(job.onOneCore ? onFirstCore() : []),
    ...command,
  ];
  const options = {
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    env: { ...process.env, ...(job.routes && preloadVariables(job)) },
    timeout: 1000 * DEADLINE_SECONDS,
    killSignal: 'SIGKILL',
  };
  const child = spawn(program, args, options);
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr = (stderr + text).slice(-4000);
  });
  const ended = once(child, 'close').then(([status, signal]) => {
    const cause = child.killed ? `no figure in ${DEADLINE_SECONDS} s` : `a process ended with ${status ?? signal}`;
    return new Error(`${cause}\n${stderr}`.trim());
  });
  return { child, ended };
}

/** The first guest serves, and the second measures. Both give the figure. @param {Job} job */
async function measureInPair(job) {
  const { child, ended } = startProcess(labHost === 1 ? 'serve' : 'measure', job);
  const nextMessage = async () =>
    (await Promise.race([once(child, 'message'), ended.then(Promise.reject.bind(Promise))]))[0];
  try {
    const address = await meet('started', await nextMessage());
    if (labHost === 1) return await meet('measured');
    child.send({ address });
    const figure = await nextMessage();
    child.kill('SIGKILL');
    await meet('measured', figure);
    return figure;
  } finally {
    child.kill('SIGKILL');
    await ended;
  }
}

/**
 * @param {Job} job
 * @returns {Promise<{ value: number, first?: number, cpu?: number }>} What the job's probe gives. A rate comes with that of
 * the first second, and with the microseconds of CPU for each message.
 */
export async function measure(job) {
  if (job.implementation === 'c') {
    const args = [job.host, job.pattern, job.size, job.depth ?? 1, job.warmUpSeconds / 4, job.seconds].map(String);
    const baseline = await buildBaseline(Boolean(process.env.BYPASS_DIR));
    return { value: Number((await promisify(execFile)(baseline, args, { timeout: 1000 * DEADLINE_SECONDS })).stdout) };
  }
  if (job.cards) return measureInPair(job);
  const both = [startProcess('serve', job), startProcess('measure', job)];
  const nextMessage = async ({ child }) => {
    const outcome = await Promise.race([once(child, 'message'), ...both.map(({ ended }) => ended)]);
    if (outcome instanceof Error) throw outcome;
    return outcome[0];
  };
  const load = [];
  try {
    const [address] = await Promise.all(both.map(nextMessage));
    if (job.isLoaded) load.push(...Array.from({ length: availableParallelism() }, startBusyProcess));
    both[1].child.send({ address, serverPid: both[0].child.pid });
    return await nextMessage(both[1]);
  } finally {
    for (const busy of load) busy.kill('SIGKILL');
    // The client goes first, so that it does not report the loss of its server.
    for (const { child, ended } of both.toReversed()) {
      child.kill(job.profileFolder ? 'SIGTERM' : 'SIGKILL');
      await ended;
    }
  }
}
