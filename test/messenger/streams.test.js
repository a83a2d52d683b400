import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { setImmediate as turn } from 'node:timers/promises';
import t from 'tap';
import { ownPorts } from '../ports.js';
import { eventually } from '../wait.js';
import { echo, Fixture, gate, kill, pair, times, until } from './fixture.js';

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
  t.ok(far.readableLength <= 2 * MiB, `${far.readableLength} bytes`);
  t.ok((await buffer(far)).equals(blob));
});

t.test('tiny writes that nobody reads are bounded in number too', async (t) => {
  const { session, near, far } = await opened(t, { ms_stream_window_bytes: '4k' });
  for (let count = 0; count < 100; count++) {
    near.write('x');
    await session.ping();
  }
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

t.test('a client and a mon have streams too, which take any typed array', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('mon.a');
  server.handleStream(STREAM, (stream) => stream.pipe(stream));
  const stream = await (await fixture.client('client.a')).connect(server.address).openStream({ type: STREAM });
  const numbers = Float64Array.of(1.5, 2.5, 3.5);
  stream.write(numbers.subarray(0, 2));
  t.same(await buffer(stream.end(new DataView(numbers.buffer, 16))), Buffer.from(numbers.buffer));
});

t.test('the end of an empty stream waits for its listener, at either end', async (t) => {
  const { session, server } = await pair(t);
  const lateEnd = async (stream) => {
    await echo(session);
    await turn();
    await once(stream.on('data', t.fail), 'end');
  };
  server.handleStream(1, (stream) => void stream.end());
  server.handleStream(2, (stream) => lateEnd(stream).then(() => void stream.end('heard')));
  await once(await session.openStream({ type: 1 }), 'end');
  await lateEnd(await session.openStream({ type: 1 }));
  await lateEnd((await session.openStream({ type: 1 })).end());
  t.equal(await text((await session.openStream({ type: 2 })).end()), 'heard');
});

t.test('a handler that answers without reading closes its stream, and the answer arrives whole', async (t) => {
  const { session, server, client } = await pair(t, { ms_max_streams: 1 });
  const answer = blob.subarray(0, MiB);
  server.handleStream(STREAM, async (stream) => {
    await eventually(() => stream.readableLength > 0);
    stream.end(answer);
  });
  t.ok((await buffer((await session.openStream({ type: STREAM })).end('small'))).equals(answer));

  const large = await session.openStream({ type: STREAM });
  const failed = once(large, 'error');
  const chunks = [];
  const slowly = new Writable({ write: (chunk, _, done) => setTimeout(done, chunks.push(chunk) && 2) });
  await finished(large.end(blob).pipe(slowly));
  t.ok(Buffer.concat(chunks).equals(answer));
  t.has((await failed)[0], { code: 'EPIPE' });

  await t.rejects(pipeline([blob], await session.openStream({ type: STREAM })), { code: 'EPIPE' }, 'with no reader');
  await allClosed(server, client);
});

t.test('a failure that nothing listens for is a warning, and only then', async (t) => {
  const { fixture, session, server } = await pair(t);
  server.handleStream(STREAM, (stream) => once(stream, 'readable').then(() => Promise.reject(failure())));
  await t.rejects(pipeline([blob], await session.openStream({ type: STREAM })), { code: 'ENOSPC' });
  t.strictSame(fixture.warnings, []);
  await until(Readable.from([blob]).pipe(await session.openStream({ type: STREAM })), 'close');
  t.match(fixture.warnings, [{ code: 'VERBLINE_STREAM_FAILED', message: /the disk is full/ }]);
});

t.test('flush rejects if the bytes of a finished stream are lost, though it has been destroyed', async (t) => {
  let socket;
  const tap = (dialled) => (socket ??= dialled);
  const { fixture, session, near } = await opened(t, { policy: 'stateless_server' }, { tap });
  socket.cork();
  await pipeline(['lost'], near);
  near.destroy();
  session.disconnect();
  await t.rejects(session.flush(), { code: 'ERR_VERBLINE_SESSION_CLOSED' });
  t.match(fixture.warnings, [{ code: 'VERBLINE_MESSAGES_DROPPED', message: /a stream's last bytes/ }]);
});

t.test('unread streams of all sessions share one bound, and leave readers and requests their way', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ms_dispatch_throttle_bytes: '8M' });
  const unread = [];
  server.handleStream(1, (stream) => void unread.push(stream));
  server.handleStream(2, (stream) => stream.pipe(stream));
  const sessions = await times(3, async (id) => (await fixture.client(`client.${id}`)).connect(server.address));
  const data = blob.subarray(0, 2 * MiB);
  await times(3 * 32, async (index) => (await sessions[index % 3].openStream({ type: 1 })).end(data));
  await eventually(() => server.stats().unreadBytes > 6 * MiB);
  t.ok((await buffer((await sessions[0].openStream({ type: 2 })).end(blob))).equals(blob));
  t.ok((await sessions[1].request({ type: 0x1001, data: blob })).data.equals(blob));
  const held = unread.reduce((total, { readableLength }) => total + readableLength, 0);
  t.ok(held <= 8 * MiB, `${held} bytes`);
  t.same(new Set(await times(unread.length, async (at) => (await buffer(unread[at])).equals(data))), new Set([true]));
  t.equal(server.stats().unreadBytes, 0);
});

t.test('idle streams hand their credit back, so that a busy one gets its whole window', async (t) => {
  const { session, server } = await pair(t, { ms_dispatch_throttle_bytes: '16M' }, { ms_path_timeout: 0.4 });
  const accepted = [];
  server.handleStream(STREAM, (stream) => void accepted.push(stream));
  for (let count = 0; count < 40; count++) {
    const stream = await session.openStream({ type: STREAM });
    accepted.at(-1).resume();
    await new Promise((resolve) => stream.write(blob.subarray(0, MiB), resolve));
  }
  (await session.openStream({ type: STREAM })).write(blob);
  await eventually(() => accepted.at(-1).readableLength >= 2 * MiB - 8 * KiB);
});
