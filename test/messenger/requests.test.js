import { getEventListeners } from 'node:events';
import t from 'tap';
import { jsonMessage } from 'verbline/messenger';
import { z } from 'zod';
import { ownPorts } from '../ports.js';
import { deliver, ECHO, echo, Fixture, gate, NOTE, pair } from './fixture.js';

t.test('replies find their requests in any order', async (t) => {
  const { server, session } = await pair(t);
  const last = gate();
  server.handle(NOTE, ({ data }) => last.opened.then(() => ({ data })));
  const slow = session.request({ type: NOTE, data: 'slow' });
  t.equal(await echo(session, 'quick'), 'quick');
  last.open();
  t.has(await slow, { type: NOTE, data: Buffer.from('slow') });
});

t.test("a handler's error comes back", async (t) => {
  const { fixture, server, session } = await pair(t);
  server.handle(1, () =>
    Promise.reject(Object.assign(new Error('no such\x1b block'), { code: 'ENOENT', hint: 'Write it.' })),
  );
  server.handle(2, () => {
    throw 'plain text';
  });
  server.handle(3, () => Buffer.from('not a payload'));
  server.handle(4, () => {});
  server.handle(6, () => new ArrayBuffer(8));
  server.handle(7, () => ({}));
  await t.rejects(session.request({ type: 1 }), {
    code: 'ENOENT',
    message: 'no such\\x1b block',
    hint: 'Write it.',
    remote: true,
  });
  await t.rejects(session.request({ type: 2 }), { code: 'ERR_VERBLINE_REMOTE', message: 'plain text' });
  await t.rejects(session.request({ type: 3 }), { message: /front, middle or data/ });
  await t.rejects(session.request({ type: 6 }), { message: /front, middle or data/ });
  for (const type of [4, 7]) t.equal((await session.request({ type })).data.length, 0);
  await t.rejects(session.request({ type: 5 }), { code: 'ERR_VERBLINE_NO_HANDLER' });
  await session.send({ type: 2 });
  await session.flush();
  t.strictSame(
    fixture.warnings.map(({ code }) => code),
    ['VERBLINE_HANDLER_FAILED'],
  );
  t.throws(() => server.handle(1, () => {}), { code: 'ERR_VERBLINE_HANDLER_EXISTS' });
});

t.test('a deadline ends the wait, never early, and the late reply harms nothing', async (t) => {
  const { server, session } = await pair(t);
  const late = gate();
  server.handle(NOTE, () => late.opened);
  const patient = session.request({ type: NOTE });
  const start = performance.now();
  await t.rejects(session.request({ type: NOTE }, { timeout: 50 }), { code: 'ETIMEDOUT' });
  t.ok(performance.now() - start >= 50);
  late.open();
  await patient;
  t.equal(await echo(session), 'hello');
  t.equal(session.stats().pendingRequests, 0);
});

t.test('a request that is given up before it is written is never sent, and its error says why', async (t) => {
  const fixture = await Fixture.open(t);
  const [server, client] = [await fixture.client('osd.0'), await fixture.client('client.a')];
  const [port] = await ownPorts(1);
  let handled = 0;
  server.handle(1, () => void handled++);
  const session = client.connect(`127.0.0.1:${port}`);
  await new Promise((resolve) => session.once('state', resolve));
  const requests = Array.from({ length: 3000 }, () =>
    session.request({ type: 1 }, { timeout: 10 }).catch((error) => error),
  );
  t.match((await Promise.all(requests))[0], { code: 'ETIMEDOUT', cause: { code: 'ECONNREFUSED' } });
  t.equal(session.stats().queuedBytes, 0);
  await server.bind({ port });
  await deliver(session, 'after');
  t.equal(handled, 0);
});

t.test('a signal aborts any number of requests with one listener, and leaves none', async (t) => {
  const { server, session } = await pair(t);
  server.handle(NOTE, () => new Promise(() => {}));
  const controller = new AbortController();
  const { signal } = controller;
  await session.request({ type: ECHO }, { signal });
  t.equal(getEventListeners(signal, 'abort').length, 0);
  const requests = Array.from({ length: 100 }, () =>
    session.request({ type: NOTE }, { signal }).catch(({ name }) => name),
  );
  t.equal(getEventListeners(signal, 'abort').length, 1);
  controller.abort();
  t.same(new Set(await Promise.all(requests)), new Set(['AbortError']));
  await t.rejects(session.request({ type: ECHO }, { signal }), { name: 'AbortError' });
});

t.test('a messenger that closes lets its handlers answer', async (t) => {
  const { server, session } = await pair(t, { ms_close_timeout: 600 });
  const done = gate();
  server.handle(NOTE, () => done.opened);
  const reply = session.request({ type: NOTE });
  await session.flush();
  const closed = server.close();
  setImmediate(done.open, { data: 'in time' });
  t.equal(String((await reply).data), 'in time');
  await closed;
});

t.test('JSON types are checked at both ends', async (t) => {
  const { server, session } = await pair(t);
  const add = jsonMessage(0x2000, { body: z.object({ terms: z.array(z.number()) }), reply: z.number().max(100) });
  add.handle(server, ({ terms }) => terms.reduce((sum, term) => sum + term, 0));
  t.equal(await add.request(session, { terms: [1, 2] }), 3);
  const bad = { code: 'ERR_VERBLINE_BAD_MESSAGE' };
  await t.rejects(add.request(session, { terms: [1, Number.NaN] }), { ...bad, message: /terms\.1/ });
  await t.rejects(add.request(session, { terms: [101] }), { ...bad, message: /reply/, remote: true });
  await t.rejects(session.request({ type: add.type, front: '{' }), { ...bad, remote: true });

  const note = jsonMessage(0x2001, { body: z.string() });
  const heard = gate();
  note.handle(server, heard.open);
  await note.send(session, 'text');
  t.equal(await heard.opened, 'text');
  t.equal(await note.request(session, 'text'), undefined);
});
