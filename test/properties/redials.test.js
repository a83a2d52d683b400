// Dials that all try again at once keep a busy iWARP listener too busy to answer any of them in time.
import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';
import { Simulation } from './simulation.js';

const DRIVER_GIVES_UP = 70_000;

/** Makes a dial for each signal, and lets the driver give up on them all. */
async function unansweredDials(t, signals) {
  // With equal pauses, dials that do not wait for each other all try again in one turn.
  t.capture(Math, 'random', () => 0.001);
  const simulation = new Simulation();
  const client = await simulation.addNode({ profile: 'x722' });
  const server = await simulation.addNode({ profile: 'x722' });
  const listener = (await server.transport.listen()).on('connection', (peer) => peer.on('error', () => {}));
  const mendLink = server.host.cutLink();
  const dials = signals.map((signal) =>
    client.transport.connect(listener.addresses(), { signal, timeout: 600_000 }).then(
      (connection) => connection.on('error', () => {}) && 'connected',
      (error) => error.name,
    ),
  );
  const queuePairs = () => client.host.live().queuePairs;
  await simulation.wire.settle();
  t.equal(queuePairs(), signals.length, 'first tries wait for nothing');
  await simulation.wire.advance(DRIVER_GIVES_UP);
  const triesUnderWay = async () => {
    while (queuePairs() === 0) await nextTurn();
    await simulation.wire.settle();
    return queuePairs();
  };
  t.teardown(() => simulation.close(DRIVER_GIVES_UP));
  return { dials, mendLink, triesUnderWay };
}

t.test('dials that a listener left unanswered try again one at a time, and all connect', async (t) => {
  const { dials, mendLink, triesUnderWay } = await unansweredDials(t, Array(6).fill(undefined));
  t.equal(await triesUnderWay(), 1);
  mendLink();
  t.same(await Promise.all(dials), Array(6).fill('connected'));
});

t.test('one that is aborted as it waits ends at once, and lets none pass the dial ahead', async (t) => {
  const cancel = new AbortController();
  const { dials, mendLink, triesUnderWay } = await unansweredDials(t, [undefined, cancel.signal, undefined]);
  await triesUnderWay();
  cancel.abort();
  t.equal(await dials[1], 'AbortError');
  t.equal(await triesUnderWay(), 1);
  mendLink();
  t.same(await Promise.all(dials), ['connected', 'AbortError', 'connected']);
});
