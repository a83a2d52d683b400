import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import t from 'tap';
import { ownPorts } from '../ports.js';
import { eventually } from '../wait.js';
import { echo, Fixture, gate, kill, pair } from './fixture.js';

const KiB = 1024;
const MiB = 1024 * KiB;
const STREAM = 0x1002;
const blob = randomBytes(8 * MiB);
const failure = () => Object.assign(new Error('the disk is full'), { code: 'ENOSPC' });
const allClosed = (...ends) =>
  eventually(() => ends.every((end) => end.stats().sessions.every(({ streams }) => streams === 0)));

/** Both ends of one stream. */
async function opened(t, ...options) {
  const ends = await pair(t, ...options);
  const accepted = gate();
  ends.server.handleStream(STREAM, (far, request) => {
    accepted.open({ far, request });
    return new Promise(() => {});
  });
  const near = await ends.session.openStream({ type: STREAM });
  return { ...ends, near, ...(await accepted.opened) };
}

t.test('each direction ends by itself, and the handler has the opening message', async (t) => {
  const { session, server, client } = await pair(t);
  server.handleStream(STREAM, async (stream, { front, data }, { name }) => {
    const isWhole = (await buffer(stream)).equals(blob) && data.equals(blob);
    stream.end(`${front} from ${name}: ${isWhole}`);
  });
  const stream = await session.openStream({ type: STREAM, front: 'key', data: blob });
  const closed = once(stream, 'close');
  t.equal(await text(stream.end(blob)), 'key from client.a: true');
  await Promise.all([closed, allClosed(server, client)]);
});

t.test('a written buffer may be reused once its callback has run, even across a cut', async (t) => {
  const { session, near, far } = await opened(t);
  const received = buffer(far);
  const reused = Buffer.alloc(100 * KiB);
  for (let at = 0; at < 50; at++) {
    blob.copy(reused, 0, at * reused.length);
    await new Promise((resolve) => near.write(reused, resolve));
    if (at % 10 === 5) session.disconnect();
  }
  near.end();
  t.ok((await received).equals(blob.subarray(0, 50 * reused.length)));
});

t.test('a stream that nobody reads holds one window, and stalls nothing else', async (t) => {
  const { session, server, near, far } = await opened(t);
  server.handleStream(1, (stream) => stream.pipe(stream));
  near.end(blob);
  await eventually(() => far.readableLength >= 2 * MiB - 8 * KiB);
  t.ok((await buffer((await session.openStream({ type: 1 })).end(blob))).equals(blob));
  t.equal(await echo(session), 'hello');
  t.ok(far.readableLength <= 2 * MiB + 320 * KiB, `${far.readableLength} bytes`);
  t.ok((await buffer(far)).equals(blob));
});

t.test('tiny writes that nobody reads are bounded in number too', async (t) => {
  const { session, near, far } = await opened(t, { ms_stream_window_bytes: '4k' });
  for (let count = 0; count < 100; count++) near.write('x');
  await echo(session);
  t.equal(far.readableLength, 16, 'each counts 256 bytes more');
  t.equal(await text(far.on('data', () => near.writableEnded || near.end())), 'x'.repeat(100));
});

for (const [from, to] of [
  ['near', 'far'],
  ['far', 'near'],
]) {
  t.test(`an error at the ${from} end reaches the other with its code`, async (t) => {
    const ends = await opened(t);
    ends[from].write(blob);
    ends[from].destroy(failure());
    await t.rejects(finished(ends[to]), { code: 'ENOSPC', message: 'the disk is full', remote: true });
    t.equal(ends.request.signal.reason.code, 'ENOSPC');
    await allClosed(ends.server, ends.client);
  });

  t.test(`destroy() at the ${from} end is a reset at the other`, async (t) => {
    const ends = await opened(t);
    ends[from].destroy();
    await t.rejects(finished(ends[to]), { code: 'ECONNRESET' });
    t.ok(ends.request.signal.aborted);
    await allClosed(ends.server, ends.client);
  });

  t.test(`what the ${from} end has finished can be read after it has gone, but nothing can be written`, async (t) => {
    const ends = await opened(t);
    await new Promise((resolve) => ends[from].end('last words', resolve));
    ends[from].destroy();
    await echo(ends.session);
    t.equal(String(ends[to].read(4)), 'last');
    ends[to].write('too late');
    await t.rejects(finished(ends[to]), { code: 'EPIPE' });
  });
}

t.test('a missing handler rejects the opening, and a failing one destroys the stream', async (t) => {
  const { session, server, client } = await pair(t);
  await t.rejects(session.openStream({ type: STREAM }), { code: 'ERR_VERBLINE_NO_HANDLER', hint: /handleStream/ });
  server.handleStream(STREAM, () => {
    throw failure();
  });
  t.throws(() => server.handleStream(STREAM, () => {}), { code: 'ERR_VERBLINE_HANDLER_EXISTS' });
  t.has((await once(await session.openStream({ type: STREAM }), 'error'))[0], { code: 'ENOSPC' });
  await allClosed(server, client);
});

t.test('one-way streams close by themselves, so any number pass through a small limit', async (t) => {
  const { session, server, client } = await pair(t, { ms_max_streams: 2 });
  let [stored, most] = [0, 0];
  const write = (chunk, _, done) => {
    stored += chunk.length;
    done();
  };
  const sink = () => new Writable({ write });
  server.handleStream(1, (stream, _, own) => {
    most = Math.max(most, own.stats().streams);
    return pipeline(stream, sink());
  });
  server.handleStream(2, (stream) => pipeline(Readable.from(['down']), stream));
  const upload = async () => pipeline(Readable.from(['up']), await session.openStream({ type: 1 }));
  const download = async () => pipeline(await session.openStream({ type: 2 }), sink());
  await Promise.all(Array.from({ length: 40 }, (_, index) => (index % 2 ? upload() : download())));
  await allClosed(server, client);
  t.strictSame({ stored, most }, { stored: 20 * 6, most: 2 });
});

t.test('a wait for the limit has a deadline and a signal, and the signal also destroys an open stream', async (t) => {
  const { session, server } = await pair(t, {}, { ms_max_streams: 1 });
  const accepted = [];
  server.handleStream(STREAM, (stream) => void accepted.push(stream));
  const controller = new AbortController();
  const stream = await session.openStream({ type: STREAM }, { signal: controller.signal });
  await t.rejects(session.openStream({ type: STREAM }, { timeout: 20 }), { code: 'ETIMEDOUT', hint: /ms_max_streams/ });
  const waiting = session.openStream({ type: STREAM }, { signal: controller.signal });
  controller.abort();
  await t.rejects(waiting, { name: 'AbortError' });
  for (const end of [stream, accepted[0]]) await t.rejects(finished(end), { code: 'ABORT_ERR' });
  t.equal(accepted.length, 1);
});

t.test('an opening that is given up on its way leaves no stream behind', async (t) => {
  const { session, server, client } = await pair(t);
  const controller = new AbortController();
  const accepted = gate();
  server.handleStream(STREAM, (stream) => controller.abort(accepted.open(stream)));
  await t.rejects(session.openStream({ type: STREAM }, { signal: controller.signal }), { name: 'AbortError' });
  await t.rejects(finished(await accepted.opened), { code: 'ABORT_ERR' });
  await allClosed(server, client);
});

t.test("a session's end fails its streams at both ends", async (t) => {
  for (const [policy, end] of [
    ['stateless_server', 'disconnect'],
    ['lossless_peer', 'close'],
  ]) {
    const { session, near, far } = await opened(t, { policy });
    await session[end]();
    for (const stream of [near, far]) await t.rejects(finished(stream), { code: 'ERR_VERBLINE_SESSION_CLOSED' });
    await t.rejects(session.openStream({ type: STREAM }), { code: 'ERR_VERBLINE_SESSION_CLOSED' });
  }
});

t.test("a peer's restart fails its streams, and the next run gets new ones", async (t) => {
  const [port] = await ownPorts(1);
  const { fixture, session, server, near } = await opened(t, { bind: { port } });
  await server.unbind();
  session.disconnect();
  await kill(server);
  near.write('for the old run');
  const fresh = await fixture.server('osd.0', { bind: { port } });
  fresh.handleStream(STREAM, (stream) => stream.pipe(stream));
  await t.rejects(finished(near), { code: 'ERR_VERBLINE_PEER_RESET' });
  t.equal(await text((await session.openStream({ type: STREAM })).end('new')), 'new');
});

t.test('a peer that has announced no streams is refused at once, and gets large messages whole', async (t) => {
  const fixture = await Fixture.open(t);
  // A client greets no monitor, which may be Ceph's.
  const session = (await fixture.client('client.a')).connect((await fixture.server('mon.a')).address);
  await t.rejects(session.openStream({ type: STREAM }), { code: 'ERR_VERBLINE_FEATURES', message: /has no streams/ });
  const into = Buffer.alloc(blob.length);
  await session.request({ type: 0x1001, data: blob }, { into });
  t.ok(into.equals(blob));
});
