// One end of a benchmark in a process of its own, which stays up between rounds so that its code stays compiled.
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * @typedef {object} Client
 * @property {(count: number) => Promise<void>} run Moves that many messages.
 * @property {() => unknown} close
 */

const load = (peer) => import(`./peers/${peer}.mjs`);
/** @type {Map<string, { client: Client, residentAtStart: number }>} */
const clients = new Map();

/** Runs a 1 ms timer again and again, and gives the 99th percentile of its lateness once stopped. */
function watchTimers() {
  const lateness = [];
  let setAt = performance.now();
  const note = () => {
    const now = performance.now();
    lateness.push(Math.max(0, now - setAt - 1));
    setAt = now;
  };
  const timer = setInterval(note, 1);
  return () => {
    clearInterval(timer);
    note();
    return lateness.sort((a, b) => a - b)[Math.ceil(lateness.length * 0.99) - 1];
  };
}

function cpuSecondsSince(before) {
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

const commands = {
  serve: async (peer, target) => (await load(peer)).serve(target),
  async open(label, peer, target, address, work) {
    const { open } = await load(peer);
    const residentAtStart = process.memoryUsage.rss();
    clients.set(label, { client: await open(target, address, work), residentAtStart });
  },
  async run(label, count, { probe, leadSeconds = 0 }) {
    const { client, residentAtStart } = clients.get(label);
    const leadEnd = performance.now() + 1000 * leadSeconds;
    do await client.run(Math.ceil(count / 5));
    while (performance.now() < leadEnd);
    const stopWatching = probe === 'timer' ? watchTimers() : undefined;
    const cpuBefore = process.cpuUsage();
    const began = performance.now();
    await client.run(count);
    const sample = { seconds: (performance.now() - began) / 1000, lateMs: stopWatching?.() };
    if (probe === 'cpu') sample.cpuSeconds = cpuSecondsSince(cpuBefore);
    if (probe === 'memory') sample.grownBytes = process.resourceUsage().maxRSS * 1024 - residentAtStart;
    if (probe === 'idle') {
      await sleep(100);
      const before = process.cpuUsage();
      await sleep(500);
      sample.idleCpu = cpuSecondsSince(before) / 0.5;
    }
    return sample;
  },
  async close(label) {
    await clients.get(label).client.close();
    clients.delete(label);
  },
};

// A failure ends the process, and the driver reports what it printed.
process.on('message', async ([command, ...args]) => process.send({ answer: await commands[command](...args) }));
process.on('disconnect', () => process.exit());
process.send({});
