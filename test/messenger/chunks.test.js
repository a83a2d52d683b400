// Large messages, cancellation and `into`.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import t from 'tap';
import { eventually } from '../wait.js';
import { cutting, stalling } from './faults.js';
import { ECHO, echo, NOTE, pair } from './fixture.js';

const KiB = 1024;
const MiB = 1024 * KiB;
const blob = randomBytes(8 * MiB);
const part = (length, from = 0) => blob.subarray(from, from + length);

t.test('segments arrive whole wherever the chunks divide them, and seqs count messages', async (t) => {
  const { session, server } = await pair(t);
  const edge = 256 * KiB;
  const shapes = [
    [0, 0, edge],
    [0, 0, edge + 1],
    [edge, 0, 1],
    [edge - 1, 2, edge],
    [1, 2 * edge, 0],
    [3 * edge, 1, 1],
  ];
  const replies = await Promise.all(
    shapes.map(([front, middle, data]) => {
      return session.request({ type: ECHO, front: part(front, 1), middle: part(middle, 2), data: part(data, 3) });
    }),
  );
  for (const [index, { seq, front, middle, data }] of replies.entries()) {
    const isWhole = [front, middle, data].every((bytes, at) => bytes.equals(part(shapes[index][at], at + 1)));
    t.same([seq, isWhole], [index + 1, true]);
  }
  t.has(server.stats(), { messagesReceived: shapes.length, messagesSent: shapes.length });
});

t.test('higher priorities pass a message that has begun, and its own priority does not', async (t) => {
  const stall = stalling(300 * KiB);
  const { session, server } = await pair(t, {}, { tap: stall.tap });
  const order = [];
  server.handle(NOTE, ({ front }) => void order.push(String(front)));
  await session.send({ type: NOTE, front: 'large', data: blob });
  await eventually(() => stall.hasStalled);
  void session.send({ type: NOTE, front: 'same' });
  void session.send({ type: NOTE, front: 'higher', priority: 200, data: part(MiB) });
  void session.send({ type: NOTE, front: 'top', priority: 255 });
  stall.resume();
  await session.flush();
  t.strictSame(order, ['top', 'higher', 'large', 'same']);
});

t.test('more large messages than may be unfinished at once all arrive', async (t) => {
  const { session } = await pair(t);
  const replies = [];
  for (let priority = 0; priority < 10; priority++) {
    replies.push(session.request({ type: ECHO, priority, data: part(6 * MiB, priority) }));
    const { bytesSent } = session.stats();
    while (session.stats().bytesSent === bytesSent) await new Promise(setImmediate);
  }
  for (const [priority, { data }] of (await Promise.all(replies)).entries()) t.ok(data.equals(part(6 * MiB, priority)));
  t.equal(session.stats().faults, 0);
});

t.test('a message resumes where it was cut, though no connection lasts for all of it', async (t) => {
  const { tap, counters } = cutting(Number.POSITIVE_INFINITY, () => MiB);
  const { session } = await pair(t, { tap }, { tap });
  t.ok((await session.request({ type: ECHO, data: blob })).data.equals(blob));
  t.ok(counters.cuts >= 14, `${counters.cuts} cuts`);
});

t.test('a message that is dropped halfway is reported once, as written', async (t) => {
  const stall = stalling(300 * KiB);
  const { session } = await pair(t, {}, { tap: stall.tap });
  await session.send({ type: NOTE, data: blob });
  await eventually(() => stall.hasStalled);
  const dropped = once(session, 'dropped');
  session.destroy();
  t.strictSame(
    (await dropped)[0].messages.map(({ data, written }) => [data.equals(blob), written]),
    [[true, true]],
  );
});

for (const [ending, code, end] of [
  ['an abort', 'ABORT_ERR', ({ controller }) => controller.abort()],
  ['a timeout', 'ABORT_ERR'],
  ["the caller's close", 'ERR_VERBLINE_SESSION_CLOSED', ({ session }) => session.close()],
  ["the handler's own session's end", 'ERR_VERBLINE_SESSION_CLOSED', ({ server }) => server.sessions()[0].destroy()],
]) {
  t.test(`a handler's signal fires on ${ending}, whenever the handler first looks`, async (t) => {
    const { session, server } = await pair(t);
    await session.ping();
    const requests = [];
    server.handle(NOTE, (request) => new Promise(() => requests.push(request)));
    const controller = new AbortController();
    const options = end ? { signal: controller.signal } : { timeout: 200 };
    for (const _ of [1, 2]) session.request({ type: NOTE }, options).catch(() => {});
    await eventually(() => requests.length === 2);
    const { signal } = requests[1];
    const aborted = signal.aborted || once(signal, 'abort');
    await end?.({ controller, session, server });
    await aborted;
    t.strictSame(
      requests.map(({ signal }) => signal.reason.code),
      [code, code],
    );
  });
}

t.test('a cut fires no signal, and a cancellation made during one arrives afterwards', async (t) => {
  const { session, server } = await pair(t);
  const signals = [];
  server.handle(NOTE, ({ signal }) => new Promise(() => signals.push(signal)));
  const controller = new AbortController();
  for (const options of [{}, { signal: controller.signal }]) session.request({ type: NOTE }, options).catch(() => {});
  await eventually(() => signals.length === 2);
  session.disconnect();
  controller.abort();
  await echo(session);
  t.strictSame(
    signals.map(({ aborted }) => aborted),
    [false, true],
  );
});

t.test('a cancelled request is sent no further, and neither is its reply', async (t) => {
  for (const end of ['client', 'server']) {
    const stall = stalling(300 * KiB);
    const tapped = { tap: stall.tap };
    const { session, server } = await pair(t, end === 'server' ? tapped : {}, end === 'client' ? tapped : {});
    server.handle(NOTE, () => ({ data: blob }));
    const controller = new AbortController();
    const asked = session.request({ type: NOTE, data: end === 'client' ? blob : '' }, { signal: controller.signal });
    await eventually(() => stall.hasStalled);
    controller.abort();
    await t.rejects(asked, { name: 'AbortError' });
    if (end === 'server') await eventually(() => server.sessions()[0].stats().queuedBytes === 0);
    stall.resume();
    await echo(session);
    const { bytesSent, bytesReceived } = session.stats();
    t.ok(bytesSent + bytesReceived < 3 * MiB, `at the ${end}`);
  }
});

t.test("a reply's data lands in `into`, at any size, and nothing beside it is touched", async (t) => {
  const { session } = await pair(t);
  for (const size of [0, 64, 20 * KiB, 256 * KiB, 3 * MiB + 1]) {
    const memory = new Uint8Array(size + 20).fill(7);
    const into = memory.subarray(10, -5);
    const { front, data } = await session.request({ type: ECHO, front: 'head', data: part(size) }, { into });
    t.ok(data.buffer === memory.buffer && data.byteOffset === 10 && data.equals(part(size)), `${size} bytes`);
    t.strictSame([String(front), ...new Set([...memory.subarray(0, 10), ...memory.subarray(-10)])], ['head', 7]);
  }
  await t.rejects(session.request({ type: ECHO }, { into: [] }), { code: 'ERR_INVALID_ARG_TYPE' });
});

t.test('a reply that is too large for `into`, or a failure, leaves it alone', async (t) => {
  const { session } = await pair(t);
  for (const size of [64, 20 * KiB, 3 * MiB]) {
    const into = Buffer.alloc(size - 1);
    const tooLarge = { code: 'ERR_VERBLINE_MESSAGE_TOO_LARGE', message: `has ${size} bytes of data` };
    await t.rejects(session.request({ type: ECHO, data: part(size) }, { into }), tooLarge);
    await t.rejects(session.request({ type: 1 }, { into }), { code: 'ERR_VERBLINE_NO_HANDLER' });
    t.ok(into.equals(Buffer.alloc(size - 1)));
  }
  t.equal(session.stats().faults, 0);
});

for (const size of [200 * KiB, 8 * MiB]) {
  t.test(`nothing is written to \`into\` after an abort in the middle of ${size} bytes`, async (t) => {
    const stall = stalling(size / 2);
    let socket;
    const tap = (dialled) => {
      socket = dialled;
    };
    const { session } = await pair(t, { tap: stall.tap }, { tap });
    const [into, controller] = [Buffer.alloc(size), new AbortController()];
    const asked = session.request({ type: ECHO, data: part(size) }, { into, signal: controller.signal });
    await eventually(() => socket?.bytesRead === size / 2);
    controller.abort();
    await t.rejects(asked, { name: 'AbortError' });
    into.fill(0);
    stall.resume();
    await echo(session);
    t.ok(into.equals(Buffer.alloc(size)));
  });
}
