// Measures a row: every entrant once in each round, in an order that rotates, so that drift favours none.
import { fileURLToPath } from 'node:url';
import { succeed } from '../../scripts/lib/processes.mjs';
import { metrics } from './metrics.mjs';
import { processKey, Worker } from './processes.mjs';
import { timeProgram } from './programs.mjs';

const firstConnection = fileURLToPath(new URL('peers/first-connection.mjs', import.meta.url));

/**
 * @typedef {object} Plan
 * @property {string[]} [only] The ids of the rows to run, or how they start.
 * @property {number} rounds
 * @property {number} seconds How long each measurement should take.
 * @property {boolean} [quick]
 * @property {Record<string, string>} [settings] For our RDMA transports.
 */

/** How many messages would take `wanted` seconds at a run's pace. Short runs mislead, so it grows by steps. */
function countToFill(wanted, { depth = 1, connections = 1 }, { count, seconds }) {
  if (!(seconds > 0)) throw new Error('a run reported no time');
  return Math.max(2 * depth * connections, Math.round(count * Math.min(30, wanted / seconds)));
}

/**
 * V8 unmaps its young generation when a process has allocated little in the last five seconds, as one that waits for
 * its turn has. Faulting that back in is so dear in User-Mode Linux that it would be most of the figure.
 */
const UML_LEAD_SECONDS = 1.2;

const isAboutSpeed = ({ metric, charted }) =>
  ['latency', 'rate', 'throughput', 'cpu', 'lateness'].includes(metric) && !charted;

/**
 * V8 takes thousands of messages to optimize their path and to size its heap, which is far more than a round holds.
 * @returns {() => Promise<boolean>} Makes one run, fits the runner's count to it, and says whether the pace has settled.
 */
function warmer(runner, wanted, mostSeconds) {
  const enough = Math.min(30_000, (6 * 2 ** 30) / runner.work.size);
  let [moved, spent, best, flatRuns] = [0, 0, 0, 0];
  return async () => {
    const count = Math.ceil(runner.count / 2);
    const { seconds } = await runner.run(count);
    flatRuns = count / seconds > best * 1.05 ? 0 : flatRuns + 1;
    best = Math.max(best, count / seconds);
    moved += count;
    spent += seconds;
    runner.count = countToFill(wanted, runner.work, { count, seconds });
    return spent >= mostSeconds || (flatRuns >= 3 && moved >= enough);
  };
}

function leastCount({ place }, { limited }, { size, connections = 1 }) {
  // A run of large writes has to hold several garbage collections. Emulation is too slow for that.
  if (size >= 65536 && place !== 'qemu') return Math.ceil((200 * 2 ** 20) / size);
  // Its untimed first fifth has to grow every connection's window again, where there is memory for that.
  return limited ? 0 : 10 * connections;
}

async function calibrate({ run }, work, wanted) {
  // The first run pays for connecting, so it says nothing of the pace.
  await run(2);
  for (let count = 2; ; ) {
    const { seconds } = await run(count);
    count = countToFill(wanted / 3, work, { count, seconds });
    if (seconds > wanted / 10) return 3 * count;
  }
}

export class Bench {
  #servers;
  #plan;
  #workers = new Map();

  /**
   * @param {import('./processes.mjs').LocalServers} servers
   * @param {Plan} plan
   */
  constructor(servers, plan) {
    this.#servers = servers;
    this.#plan = plan;
  }

  /**
   * @param {import('./rows.mjs').Row} row
   * @returns {Promise<import('./summary.mjs').Result>}
   */
  async measure(row) {
    const entrants = new Map(row.comparisons.flatMap(({ ours, beside }) => [ours, beside]).map((e) => [e.label, e]));
    const samples = {};
    const failures = {};
    const attempt = async (label, step) => {
      try {
        if (!failures[label]) await step();
      } catch (error) {
        failures[label] = error.message;
        delete samples[label];
      }
    };

    const seconds = this.#plan.seconds * (row.share ?? 1);
    const runners = [];
    for (const [label, entrant] of entrants) {
      await attempt(label, async () => {
        const work = { ...row.work, ...entrant.work };
        const runner = { ...(await this.#open(entrant, work, row)), label, work, least: 0 };
        runner.count = await calibrate(runner, work, seconds);
        if (entrant.peer && !this.#plan.quick && isAboutSpeed(row)) {
          runner.warm = warmer(runner, seconds, row.warmSeconds ?? 2 * (row.share ?? 1));
          runner.leadSeconds = row.place === 'uml' ? UML_LEAD_SECONDS : 0;
          runner.least = leastCount(row, entrant, work);
        }
        runners.push(runner);
        samples[label] = [];
      });
    }
    // In turns and to the end, since V8 shrinks the heap and drops the code of a process that waits for some seconds.
    for (let areSettled = false; !areSettled; ) {
      areSettled = true;
      for (const { label, warm } of runners.filter((runner) => runner.warm)) {
        await attempt(label, async () => {
          areSettled = (await warm()) && areSettled;
        });
      }
    }
    const metric = metrics[row.metric];
    const rounds = this.#plan.rounds * (this.#plan.quick ? 1 : (row.roundsFactor ?? 1));
    for (let round = 0; round < rounds; round++) {
      for (const index of runners.keys()) {
        const runner = runners.at((index + round) % runners.length);
        const { label, work } = runner;
        const count = Math.max(runner.count, runner.least);
        await attempt(label, async () => {
          const sample = await runner.run(count, { probe: metric.probe, leadSeconds: runner.leadSeconds });
          runner.count = countToFill(seconds, work, { count, ...sample });
          const value = metric.of({ ...sample, count, size: work.size });
          if (!Number.isFinite(value)) throw new Error(`${label} gave no figure`);
          samples[label].push(value);
        });
      }
    }
    for (const { label, close } of runners) await attempt(label, async () => close?.());
    return { ...row, samples, failures };
  }

  stop() {
    for (const worker of this.#workers.values()) worker.stop();
    this.#workers.clear();
    return this.#servers.stop();
  }

  #open(entrant, work, { host, device }) {
    if (entrant.program) return this.#openProgram(entrant.program, { host, device, ...work });
    if (entrant.startsNode) return this.#openStart(entrant, host);
    const settings = entrant.type === 'async+posix' ? {} : { ...this.#plan.settings, ...entrant.settings };
    return this.#openWorker(entrant, { type: entrant.type, host, settings }, work);
  }

  async #openWorker(entrant, target, work) {
    const key = processKey(entrant);
    if (this.#workers.get(key)?.hasEnded !== false) this.#workers.set(key, new Worker(entrant));
    const worker = this.#workers.get(key);
    const address = await this.#servers.serveWorker(entrant, target);
    await worker.ask('open', entrant.label, entrant.peer, target, address, work);
    return {
      run: (count, options = {}) => worker.ask('run', entrant.label, count, options),
      close: () => worker.ask('close', entrant.label),
    };
  }

  #openProgram(name, work) {
    const run = async (count) => {
      const counted = { ...work, count };
      return { seconds: await timeProgram(name, counted, () => this.#servers.serveProgram(name, counted)) };
    };
    return { run };
  }

  async #openStart({ connects }, host) {
    const { echo: port } = await this.#servers.serveWorker({ peer: 'net' }, { host });
    const run = async (count) => {
      const began = performance.now();
      for (let done = 0; done < count; done++)
        await succeed([process.execPath, firstConnection, `${connects ? port : 0}`]);
      return { seconds: (performance.now() - began) / 1000 };
    };
    return { run };
  }
}
