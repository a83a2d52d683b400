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

/** Counts what a thousand waits cost where a spin yields. `outcome` gives a spin's milliseconds, and whether it finds work. */
function whenYielding(outcome) {
  const counts = { spins: 0, clockReads: 0 };
  let now = 0;
  const policy = new SpinPolicy(true, () => {
    counts.clockReads++;
    return now;
  });
  const spin = () => {
    const [milliseconds, finds] = outcome(counts.spins++);
    now += milliseconds;
    return Number(finds);
  };
  for (let wait = 0; wait < 1000; wait++) {
    if (policy.spins && policy.yielding(200, spin) > 0) continue;
    policy.sleep(200);
    policy.wake();
  }
  return counts;
}

t.same(
  whenYielding(() => [0.01, true]),
  { spins: 988, clockReads: 62 },
  'few spins that yield are timed',
);
t.equal(whenYielding(() => [3, true]).spins, 8, 'spins that lose a time slice nearly stop');
t.equal(whenYielding((spin) => [spin === 64 ? 3 : 0.01, true]).spins, 987, 'but not for one lost slice');
t.equal(whenYielding((spin) => [0.01, spin % 50 < 48]).spins, 988, 'nor for two spins in vain among fifty');
t.equal(whenYielding(() => [0.2, false]).spins, 83, 'spins that are always in vain are one wait in twelve');
