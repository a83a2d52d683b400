// A user's unit test that mocks the timers controls the deadlines, and all else goes on without its clock.
import { buffer } from 'node:stream/consumers';
import { mock } from 'node:test';
import timers from 'node:timers';
import t from 'tap';
import { createTransport } from 'verbline';
import { createHeartbeats } from 'verbline/messenger';
import { createMemoryBackend } from 'verbline/testing';
import { ECHO, echo, gate, NOTE, pair, until } from './fixture.js';

const { setImmediate, setInterval, clearInterval } = timers;
const turn = () => new Promise(setImmediate);

/** Mocks all timers for one test, and gives a setup on the memory backend. */
function mocked(t) {
  // Memory connections hold no handle.
  const alive = setInterval(() => {}, 1000);
  t.teardown(() => {
    mock.timers.reset();
    clearInterval(alive);
  });
  mock.timers.enable();
  const backend = createMemoryBackend();
  return { backend, host: '127.0.0.1', open: () => createTransport('async+memory', {}, { backends: [backend] }) };
}

t.test('each request times out on the very tick, and a leap of the clock breaks no connection', async (t) => {
  const { session, server } = await pair(t, {}, {}, mocked(t));
  const never = gate();
  server.handle(NOTE, () => never.opened);
  await session.ping();
  const expired = [];
  const ask = (name, timeout) =>
    session.request({ type: NOTE }, { timeout }).catch(({ code }) => expired.push(name, code));
  const asked = [ask('first'), ask('second'), ask('long', 60_000)];
  mock.timers.tick(29_999);
  asked.push(ask('late'));
  await echo(session);
  t.strictSame(expired, []);
  mock.timers.tick(1);
  await echo(session);
  t.strictSame(expired.splice(0), ['first', 'ETIMEDOUT', 'second', 'ETIMEDOUT']);
  mock.timers.tick(30_000);
  await Promise.all(asked);
  t.strictSame(expired, ['late', 'ETIMEDOUT', 'long', 'ETIMEDOUT']);
  t.equal(session.stats().faults, 0);
  never.open();
});

t.test('large messages, streams, waiting handlers and flushes need no tick', async (t) => {
  const { session, server } = await pair(t, {}, {}, mocked(t));
  const data = Buffer.alloc(5 << 20, 1);
  t.ok((await session.request({ type: ECHO, data })).data.equals(data));
  server.handleStream(NOTE, (stream) => stream.pipe(stream));
  t.ok((await buffer((await session.openStream({ type: NOTE })).end(data))).equals(data));
  const all = gate();
  let started = 0;
  server.handle(NOTE, () => (++started === 40 ? all.open() : all.opened));
  await Promise.all(Array.from({ length: 40 }, () => session.request({ type: NOTE })));
  await server.sessions()[0].flush();
});

t.test('heartbeats count mocked ticks, and take a leap for a stall of their own', async (t) => {
  const { backend, open } = mocked(t);
  const front = await open();
  const [one, two] = await Promise.all(['osd.0', 'osd.1'].map((name) => createHeartbeats({ name, front })));
  one.watch('osd.1', two.addresses);
  while (one.status()[0].state !== 'up') await turn();
  let reports = 0;
  one.on('down', () => reports++);
  mock.timers.tick(60_000);
  await turn();
  t.equal(reports, 0);
  const resume = backend.stall();
  for (let elapsed = 0; elapsed < 20_000; elapsed += 200) {
    mock.timers.tick(200);
    await turn();
  }
  t.equal(reports, 1);
  resume();
  await until(one, 'up');
  await Promise.all([one.close(), two.close()]);
  await front.close();
});
