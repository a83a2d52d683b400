import t from 'tap';
import { SpinPolicy } from '../../packages/core/dist/internal.js';

/** Counts the spins that are made in 1,000 chances, when each takes `milliseconds`. */
function run({ cpus, found, milliseconds }) {
  const counts = { spins: 0, clockReads: 0 };
  let now = 0;
  const policy = new SpinPolicy(cpus, () => {
    counts.clockReads++;
    return now;
  });
  for (let chance = 0; chance < 1000; chance++) {
    if (!policy.shouldSpin(200)) continue;
    counts.spins++;
    now += milliseconds;
    policy.spun(found);
  }
  return counts;
}

for (const cpus of [1, 2]) {
  t.equal(run({ cpus, found: true, milliseconds: 0.01 }).spins, 1000, 'spins that pay go on');
  t.equal(run({ cpus, found: false, milliseconds: 0.2 }).spins, 21, 'spins that find nothing back off');
  t.equal(run({ cpus, found: true, milliseconds: 3 }).spins, 7, 'spins that lose a time slice nearly stop');
}
t.equal(run({ cpus: 1, found: true, milliseconds: 0.01 }).clockReads, 64, 'with one CPU, few spins are timed');
t.same([new SpinPolicy(1).burst(200), new SpinPolicy(2).burst(200), new SpinPolicy(2).burst(0)], [0, 1024, 0]);

t.test('bursts that find nothing are cut short, until one finds something', async (t) => {
  const policy = new SpinPolicy(2);
  const emptyBurst = () => [policy.burst(200), policy.shouldSpin(200), policy.spun(true)][0];
  const bursts = Array.from({ length: 33 }, emptyBurst);
  t.same([bursts.slice(0, 4), bursts[20], bursts[32]], [[1024, 1024, 512, 256], 0, 1024]);
  t.same([emptyBurst(), policy.burst(200), policy.burst(200)], [1024, 512, 1024]);
});
