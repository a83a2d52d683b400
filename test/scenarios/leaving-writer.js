// However and whenever a writer goes, its readers get what they would on node:net. VERBLINE_SEED picks other moments.
import { createInterface } from 'node:readline';
import { Random } from '../model/random.js';
import { KiB, program, startNode, startPeer } from './harness/scenario.js';

const ENDINGS = ['destroy', 'end', 'exit', 'exception', 'SIGTERM', 'SIGKILL', 'unref'];
const READERS = ['busy', 'stopped', 'slow'];
const SEED = Number(process.env.VERBLINE_SEED ?? 1);

/** Each reader gets less than a kernel takes for a process that does not read. */
function plans() {
  const random = new Random(SEED);
  const size = () => 1 + random.below([100, 5 * KiB, 80 * KiB][random.below(3)]);
  return ENDINGS.map((ending) => {
    const sizes = READERS.map(() => Array.from({ length: 1 + random.below(10) }, size));
    return { ending, sizes, lastCallback: 1 + random.below(sizes.flat().length), busyFor: random.below(400) };
  });
}

async function listen(self, kind) {
  const listener = await serve(self.transport, self.host, (connection) => {
    self.outcome = readPattern(connection);
    if (kind === 'slow') connection.on('data', () => setTimeout(() => connection.resume(), 5) && connection.pause());
  });
  return listener.at;
}

async function outcomesOn(t, setup) {
  const readers = await Promise.all(READERS.map(() => startPeer(t, setup)));
  const at = await Promise.all(readers.map((reader, index) => reader.run(listen, READERS[index])));
  const [busy, stopped] = readers;
  const outcomes = [];
  for (const { busyFor, ...plan } of plans()) {
    const job = JSON.stringify({ ...setup, ...plan, readers: at });
    const writer = startNode(t, [program('leaving-writer'), job], { stdio: ['pipe', 'pipe', 'ignore'] });
    const lines = createInterface(writer.stdout)[Symbol.asyncIterator]();
    await lines.next();
    await Promise.all(readers.map((reader) => reader.run((self) => eventually(() => self.outcome !== undefined))));
    stopped.kill('SIGSTOP');
    const block = (_, time) =>
      void setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, time));
    await busy.run(block, busyFor);
    writer.stdin.end();
    const calledBack = JSON.parse((await lines.next()).value);
    await writer.exited;
    stopped.kill('SIGCONT');
    for (const [index, reader] of readers.entries()) {
      const { bytes, ...rest } = await reader.run((self) => self.outcome.finally(() => delete self.outcome));
      const owed = ['end', 'unref'].includes(plan.ending)
        ? plan.sizes[index].reduce((sum, size) => sum + size)
        : calledBack[index];
      outcomes.push({ what: `${plan.ending}, ${READERS[index]} reader`, hasAll: bytes >= owed, ...rest });
    }
  }
  return outcomes;
}

let onTcp;

export async function leavesAsOnTcp(t, setup) {
  onTcp ??= await outcomesOn(t, { type: 'async+posix', settings: {}, host: setup.host });
  t.ok(
    onTcp.every(({ hasAll, intact, ended }) => hasAll && intact && ended),
    'on TCP each reader has all that was called back, and then the end',
  );
  t.strictSame(await outcomesOn(t, setup), onTcp, `seed ${SEED}`);
}
