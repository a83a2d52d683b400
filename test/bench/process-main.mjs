// One end of one measurement, in a fresh process: process-main.mjs serve|measure JOB
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';

/** @type {import('./measure.mjs').Job} */
const job = JSON.parse(process.argv[3]);

/** Live objects, as a service's caches are. They change when V8 collects garbage, and what each collection costs. */
const ballast = [];
while (job.heapBytes && getHeapStatistics().used_heap_size < job.heapBytes) {
  ballast.push(Array.from({ length: 4096 }, (_, id) => ({ id, fields: new Array(32).fill(id) })));
}
globalThis.ballast = ballast;

const percentile99 = (values) => values.sort((a, b) => a - b)[Math.ceil(values.length * 0.99) - 1];

/** Microseconds of CPU that both ends have used. A server in another guest is not counted. */
function cpuTime({ serverPid }) {
  const { user, system } = process.cpuUsage();
  const ticks = serverPid
    ? readFileSync(`/proc/${serverPid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13)
    : [];
  return ticks.reduce((sum, count) => sum + 10_000 * count, user + system);
}

/** The load never stops. A figure comes from the difference between two looks at `progress`. */
async function messagesPerSecond(progress) {
  const [began, before, cpuBefore] = [performance.now(), progress.messages, cpuTime(progress)];
  await sleep(1000 * job.seconds);
  // Under a tenth of the time for each message, so that one more or less hardly matters.
  while (progress.messages - before < 10) await sleep(50);
  const count = progress.messages - before;
  const cpu = (cpuTime(progress) - cpuBefore) / count;
  return { value: (1000 * count) / (performance.now() - began), first: progress.firstRate, cpu };
}

const probes = {
  rate: messagesPerSecond,
  async latency99(progress) {
    progress.times.length = 0;
    await messagesPerSecond(progress);
    return { value: percentile99(progress.times) };
  },
  async timerLateness(progress) {
    const lateness = [];
    let last = performance.now();
    setInterval(() => {
      const now = performance.now();
      lateness.push(Math.max(0, now - last - 1));
      last = now;
    }, 1);
    await messagesPerSecond(progress);
    return { value: percentile99(lateness) };
  },
  async cpuShare() {
    const [began, before] = [performance.now(), process.cpuUsage()];
    await sleep(1000 * job.seconds);
    const { user, system } = process.cpuUsage(before);
    return { value: (user + system) / 1000 / (performance.now() - began) };
  },
  resident: async () => ({ value: process.memoryUsage.rss() }),
};

async function measure({ start }) {
  const [{ address, serverPid }] = await once(process, 'message');
  const progress = { messages: 0, serverPid, times: job.probe === 'latency99' ? [] : undefined };
  await start(job, address, progress);
  const [began, firstSeconds] = [performance.now(), Math.min(1, job.warmUpSeconds)];
  await sleep(1000 * firstSeconds);
  progress.firstRate = (1000 * progress.messages) / (performance.now() - began);
  await sleep(1000 * (job.warmUpSeconds - firstSeconds));
  return probes[job.probe](progress);
}

// A failure ends the process, and the parent reports what it printed. An orderly exit lets --cpu-prof write its file.
for (const event of ['disconnect', 'SIGTERM']) process.on(event, () => process.exit());
const implementation = await import(`./implementations/${job.implementation}.mjs`);
if (process.argv[2] === 'serve') {
  process.send(await implementation.serve(job));
} else {
  const figure = measure(implementation);
  process.send('ready');
  process.send(await figure);
}
