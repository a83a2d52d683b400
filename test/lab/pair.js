// For tests that run in both of a pair of guests. They meet through a shared folder, so it works with the wire cut.
import { exec } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { labHost, rxe, siw } from './devices.js';

/** Gives both cables a device of one kind, `rxe` or `siw`, in place of those that they have, and limits their rate. */
export async function useTwoCards(driver, rate) {
  const steps = [rxe, siw].flatMap(({ netdev }, index) => [
    `rdma link add ${driver}${index} type ${driver} netdev ${netdev}`,
    `tc qdisc replace dev ${netdev} root netem rate ${rate} loss 0%`,
  ]);
  // A removal waits for this process to let go of the device, which takes its event loop.
  const removal = 'for name in $(ls /sys/class/infiniband); do rdma link delete $name; done';
  await promisify(exec)([removal, ...steps].join(' && '));
  await meet('two cards');
}

const otherHost = 3 - labHost;
const meetings = new Map();

/**
 * Waits until the other guest has called `meet` with the same name as often, and swaps a JSON value with it.
 * Rejects if the other guest's command ends first.
 * @param {string} name
 * @param {unknown} [value]
 * @returns {Promise<any>} The other guest's value.
 */
export async function meet(name, value) {
  if (!process.env.LAB_HOST) throw new Error('meet() needs two guests: run this with npm run lab -- --pair');
  meetings.set(name, (meetings.get(name) ?? 0) + 1);
  const file = (host) => `${process.env.LAB_SHARED}/${encodeURIComponent(name)}.${meetings.get(name)}.${host}`;
  const [ours, theirs] = [file(labHost), file(otherHost)];
  writeFileSync(`${ours}.new`, JSON.stringify({ value }));
  renameSync(`${ours}.new`, ours);
  for (;;) {
    const otherHasEnded = existsSync(`/job/status-${otherHost}`);
    if (existsSync(theirs)) return JSON.parse(readFileSync(theirs, 'utf8')).value;
    if (otherHasEnded) throw new Error(`guest ${otherHost} ended before it came to "${name}"`);
    await sleep(50);
  }
}
