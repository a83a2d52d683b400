import t from 'tap';
import { PollLoop } from '../dist/poll/poll-loop.js';

class Loop extends PollLoop {
  log = [];
  onPoll = () => 0;
  poll = () => this.onPoll();
  arm = () => 0;
  wake() {}
  flush() {
    this.hasWrites = false;
    this.log.push('flush');
  }
}

t.test('a turn fits the pace of the last one, within bounds that need no clock', async (t) => {
  let now = 1000;
  t.capture(performance, 'now', () => now);
  const loop = new Loop(false);
  const roundsOf = (units, milliseconds) => {
    let rounds = 0;
    loop.onPoll = () => {
      rounds++;
      now += milliseconds;
      return units;
    };
    while (loop.step());
    return rounds;
  };
  const settled = (...pace) => [1, 2, 3].map(() => roundsOf(...pace)).at(-1);
  t.equal(settled(1, 0.125), 8);
  t.equal(settled(1, 0), 32, 'when the clock stands still');
  t.same([roundsOf(1, 50), roundsOf(1, 50)], [32, 4], 'when handlers turn slow');
  t.equal(settled(40, 0), 1, 'and a heavy round is a turn of its own');
});

t.test('a reply is posted before the next connection of its batch is served', async (t) => {
  const loop = new Loop(false);
  const target = (name) => ({
    notify() {
      loop.log.push(name);
      loop.hasWrites = true;
    },
  });
  const batch = ['a', 'b', 'c'].map(target);
  loop.onPoll = () => batch.splice(0).filter((each) => !loop.requestNotify(each)).length;
  while (loop.step());
  t.same(loop.log, ['a', 'flush', 'b', 'flush', 'c', 'flush']);
});
