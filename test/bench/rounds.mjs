// Measures the rows of one link. As a program it does that under the stand-in or in a guest, and prints JSON lines.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { root } from '../../scripts/lib/processes.mjs';
import { labHost } from '../lab/devices.js';
import { useTwoCards } from '../lab/pair.js';
import { measure } from './measure.mjs';
import { metrics, rowsFor } from './rows.mjs';

/**
 * @typedef {{ type: string, host: string, device?: string, rate?: string }} Link With `rate`, both cables of a pair of guests.
 *
 * @typedef {object} Plan
 * @property {string[]} only How the ids of the rows to run start. All if empty.
 * @property {boolean} [onlyFirst] Compare each row with its first contender alone.
 * @property {number} rounds
 * @property {number} warmUpSeconds
 * @property {number} seconds
 * @property {boolean} [heap] Whether to take each figure with a large heap too. By default, where a target asks.
 * @property {string} [node] The program that runs it all.
 * @property {string} [against] Another built checkout, to compare with in place of the usual contenders.
 * @property {Record<string, string>} settings For the working tree's transports.
 * @property {string} [profileFolder]
 *
 * @typedef {object} Result
 * @property {Record<'fresh' | 'heap', Record<string, { figure: number, first?: number, cpu?: number }[]>>} figures Each round's, by label. Ours is `verbline`.
 * @property {string[]} failures
 */

const HEAP_BYTES = 200e6;

/** @param {Link} link @param {Plan} plan */
export function chosenRows(link, plan) {
  const comparisonsOf = ({ comparisons }) => {
    if (plan.against) return [{ beside: { label: 'the other build', build: plan.against } }];
    return plan.onlyFirst ? comparisons.slice(0, 1) : comparisons;
  };
  return rowsFor(link)
    .filter(({ id }) => plan.only.length === 0 || plan.only.some((name) => id === name || id.startsWith(`${name}-`)))
    .map((row) => ({ ...row, comparisons: comparisonsOf(row) }));
}

/** @returns {import('./measure.mjs').Job} */
function jobFor({ type, host }, { warmUpSeconds, seconds, settings }, row, { label, build, ...changes }, heap) {
  const { probe } = metrics[row.metric];
  const job = { implementation: 'sockets', type, host, probe, warmUpSeconds, seconds, ...row.work, ...changes };
  if (job.implementation === 'c')
    return {
      implementation: 'c',
      host,
      pattern: job.pattern,
      size: job.size,
      depth: job.depth,
      warmUpSeconds,
      seconds,
    };
  const ours = build ? { build } : { build: root, settings: job.type === type ? settings : {} };
  return { ...job, ...(job.type && ours), ...(heap === 'heap' && { heapBytes: HEAP_BYTES }) };
}

/**
 * Each round measures every contender once, in an order that rotates, so that drift favours none.
 * @param {Link} link
 * @param {Plan} plan
 * @returns {AsyncGenerator<import('./rows.mjs').Row & Result>}
 */
export async function* measureRows(link, plan) {
  // Rows that need the same figure share it.
  const taken = new Map();
  for (const row of chosenRows(link, plan)) {
    const contenders = [{ label: 'verbline' }, ...row.comparisons.map(({ beside }) => beside)];
    const result = { figures: { fresh: {}, heap: {} }, failures: [] };
    const { of = ({ value }) => value } = metrics[row.metric];
    const withHeap = plan.heap ?? row.comparisons.some(({ heapTarget }) => heapTarget);
    for (let round = 0; round < plan.rounds; round++) {
      for (const heap of withHeap ? ['fresh', 'heap'] : ['fresh']) {
        for (const index of contenders.keys()) {
          const contender = contenders[(index + round) % contenders.length];
          const job = jobFor(link, plan, row, contender, heap);
          if (plan.profileFolder) job.profileFolder = join(plan.profileFolder, row.id, contender.label);
          const key = JSON.stringify([round, job]);
          if (!taken.has(key)) taken.set(key, measure(job));
          result.figures[heap][contender.label] ??= [];
          await taken.get(key).then(
            (probed) => result.figures[heap][contender.label].push({ ...probed, figure: of(probed, job) }),
            ({ message }) => result.failures.push(`${contender.label}: ${message}`),
          );
        }
      }
    }
    yield { ...row, ...result };
  }
}

export const roundsFile = fileURLToPath(import.meta.url);

if (process.argv[1] === roundsFile) {
  const [link, plan] = JSON.parse(process.argv[2]);
  if (link.rate) {
    await useTwoCards('rxe', link.rate);
    // An emulated processor needs longer to warm up, and a slow cable to carry enough calls.
    for (const key of ['warmUpSeconds', 'seconds']) plan[key] *= 3;
  }
  for await (const result of measureRows(link, plan)) if (labHost === 1) console.log(JSON.stringify(result));
}
