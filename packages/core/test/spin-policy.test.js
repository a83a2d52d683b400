import t from 'tap';
import { SpinPolicy } from '../dist/util/spin-policy.js';

function spinsIn(policy, chances, found) {
  let spins = 0;
  for (let chance = 0; chance < chances; chance++) {
    if (!policy.shouldSpin()) continue;
    spins++;
    policy.spun(found);
  }
  return spins;
}

t.test('spinning stops while it does not pay, and resumes when it does', async (t) => {
  const policy = new SpinPolicy();
  t.equal(spinsIn(policy, 100, true), 100);
  t.ok(spinsIn(policy, 1000, false) < 25);
  t.ok(spinsIn(policy, 1000, true) > 900);
});

t.test('a turn fits the pace of the last one, within bounds that need no clock', async (t) => {
  let now = 1000;
  t.capture(performance, 'now', () => now);
  const policy = new SpinPolicy();
  const roundsOf = (units, milliseconds) => {
    policy.beginTurn();
    let rounds = 0;
    for (; rounds < 1000 && !policy.turnIsOver(); rounds++) {
      policy.worked(units);
      now += milliseconds;
    }
    return rounds;
  };
  const settled = (...pace) => [1, 2, 3].map(() => roundsOf(...pace)).at(-1);
  t.equal(settled(1, 0.125), 8);
  t.equal(settled(1, 0), 32, 'when the clock stands still');
  t.same([roundsOf(1, 50), roundsOf(1, 50)], [32, 4], 'when handlers turn slow');
  t.equal(settled(40, 0), 1, 'and a heavy round is a turn of its own');
});
