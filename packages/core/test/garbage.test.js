import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import t from 'tap';

const module = new URL('../dist/util/garbage.js', import.meta.url);

/** Runs `body` in a process of its own, and gives what it returns. */
async function run(body) {
  const program = `
    import { runInNewContext } from 'node:vm';
    import { leaveGarbageAlone, noteAllocation } from '${module}';
    const buffered = () => process.memoryUsage().arrayBuffers / 2 ** 20;
    const receive = (mebibytes) => {
      let peak = 0;
      for (let left = mebibytes; left > 0; left--) {
        noteAllocation(Buffer.allocUnsafeSlow(2 ** 20).length);
        peak = Math.max(peak, buffered());
      }
      return peak;
    };
    const result = await (async () => { ${body} })();
    const gc = [typeof globalThis.gc, runInNewContext('typeof gc')];
    console.log(JSON.stringify({ result, gc }));`;
  // With the clock stopped every collection pays, however busy this machine is.
  const flags = ['--no-concurrent-array-buffer-sweeping', '--input-type=module', '-e'];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, `performance.now = () => 0;${program}`]);
  return JSON.parse(stdout);
}

t.test('bulk dies young, and no global is left behind', async (t) => {
  const { result, gc } = await run('receive(32); return receive(200)');
  t.ok(result < 12, `${result} MiB at the peak`);
  t.strictSame(gc, ['undefined', 'undefined']);
});

t.test('it can be turned off', async (t) => {
  const { result } = await run('leaveGarbageAlone(); receive(32); return receive(200)');
  t.ok(result > 24, `${result} MiB at the peak`);
});

t.test('a trickle is left alone', async (t) => {
  const { result } = await run('let now = 0; performance.now = () => (now += 2000); return receive(24)');
  t.ok(result >= 24, `${result} MiB at the peak`);
});

/** Each interval takes 1 ms, and each collection what `cost` says of its number. Gives their count. */
const collections = (cost) => `
  let [now, count, reads] = [0, 0, 0];
  performance.now = () => (reads++ === 0 ? ++now : (now += (${cost})(count++)));
  for (let interval = 0; interval < 1000; interval++, reads = 0) noteAllocation(8 * 2 ** 20);
  return count;`;

t.test('collections that take long grow rare', async (t) => {
  const { result } = await run(collections('() => 10'));
  t.ok(result > 0 && result < 40, `${result} collections`);
});

t.test('a few that are slow change nothing', async (t) => {
  t.equal((await run(collections('(count) => (count % 8 < 5 ? 10 : 0)'))).result, 999);
});

const afterFullCollections = (count) => `
  receive(32);
  (await import('node:v8')).setFlagsFromString('--expose-gc');
  const collectAll = runInNewContext('gc');
  let now = 0;
  performance.now = () => now;
  for (let left = ${count}; left > 0; left--, now++) {
    const alive = setInterval(() => {}, 1);
    const seen = await new Promise((resolve) => {
      const isFull = (list) => list.getEntries().some(({ detail }) => detail.kind === 4);
      new PerformanceObserver((list, self) => isFull(list) && resolve(self)).observe({ entryTypes: ['gc'] });
      collectAll();
    });
    seen.disconnect();
    clearInterval(alive);
  }
  receive(8);
  return receive(32);`;

t.test(
  'full collections that go on in quick succession shorten the interval, and restore it if that did not help',
  async (t) => {
    for (const [count, isShort] of [
      [2, false],
      [6, true],
      [10, false],
    ]) {
      const { result } = await run(afterFullCollections(count));
      t.ok(isShort ? result < 6 : result > 6 && result < 12, `${result} MiB at the peak after ${count}`);
    }
  },
);
