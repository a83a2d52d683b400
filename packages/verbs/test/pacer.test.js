import t from 'tap';
import { Pacer } from '../dist/engine/pacer.js';

function spinsIn(pacer, chances, found) {
  let spins = 0;
  for (let chance = 0; chance < chances; chance++) {
    if (!pacer.shouldSpin()) continue;
    spins++;
    pacer.spun(found);
  }
  return spins;
}

t.test('spinning stops while it does not pay, and resumes when it does', async (t) => {
  const pacer = new Pacer();
  t.equal(spinsIn(pacer, 100, true), 100);
  t.ok(spinsIn(pacer, 1000, false) < 25);
  t.ok(spinsIn(pacer, 1000, true) > 900);
});

t.test('a turn fits the pace of the last one, within bounds that need no clock', async (t) => {
  let now = 1000;
  t.capture(performance, 'now', () => now);
  const pacer = new Pacer();
  const roundsOf = (units, milliseconds) => {
    pacer.beginTurn();
    let rounds = 0;
    for (; rounds < 1000 && !pacer.turnIsOver(); rounds++) {
      pacer.worked(units);
      now += milliseconds;
    }
    return rounds;
  };
  const settled = (...pace) => [1, 2, 3].map(() => roundsOf(...pace)).at(-1);
  t.equal(settled(1, 0.125), 8);
  t.equal(settled(1, 0), 16, 'when the clock stands still');
  t.same([roundsOf(1, 50), roundsOf(1, 50)], [16, 4], 'when handlers turn slow');
  t.equal(settled(40, 0), 1, 'and a heavy round is a turn of its own');
});
