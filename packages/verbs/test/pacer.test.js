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

t.test('a turn is bounded even if the clock stands still', async (t) => {
  t.capture(performance, 'now', () => 1000);
  const pacer = new Pacer();
  const roundsOf = (units) => {
    pacer.beginTurn();
    let rounds = 0;
    for (; rounds < 1000 && !pacer.turnIsOver(); rounds++) pacer.worked(units);
    return rounds;
  };
  t.equal(roundsOf(1), 32);
  t.equal(roundsOf(40), 1, 'and a heavy round is a turn of its own');
});
