import t from 'tap';
import { SpinPolicy } from '../dist/poll/spin-policy.js';

/** Counts the waits that would spin, among waits of these lengths in microseconds. */
function spinsAmong(waits) {
  let now = 0;
  const policy = new SpinPolicy(false, () => now);
  let spins = 0;
  for (const wait of waits) {
    if (policy.spins) spins++;
    if (policy.spins && wait < 200) continue;
    policy.sleep(200);
    now += wait / 1000;
    policy.wake();
  }
  return spins;
}

const repeat = (count, waits) => Array(count).fill(waits).flat();

t.equal(spinsAmong(repeat(1000, [30])), 988, 'a sustained exchange spins');
t.equal(spinsAmong(repeat(100, [30, 30, 30, 30, 900])), 0, 'bursts at a steady pace never do');
t.equal(spinsAmong([...repeat(100, [30]), ...repeat(100, [900])]), 89, 'one spin in vain ends it');

t.test('spins that lose a time slice nearly stop, and few are timed', async (t) => {
  const run = (milliseconds) => {
    const counts = { spins: 0, clockReads: 0 };
    let now = 0;
    const policy = new SpinPolicy(true, () => {
      counts.clockReads++;
      return now;
    });
    for (let wait = 0; wait < 1000; wait++) {
      if (!policy.spins) policy.wake();
      else {
        counts.spins++;
        policy.yielding(200, () => (now += milliseconds));
      }
    }
    return counts;
  };
  t.same(run(0.01), { spins: 988, clockReads: 62 });
  t.equal(run(3).spins, 4);
});
