// No peer can make a messenger hold unbounded memory or keep another peer waiting, and load is never an error.
import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import t from 'tap';
import { eventually } from '../wait.js';
import { stalling } from './faults.js';
import { deliver, ECHO, echo, Fixture, gate, NOTE, pair, reaches, times, until } from './fixture.js';

const KiB = 1024;
const MiB = 1024 * KiB;
const blob = randomBytes(4 * MiB);
const tight = {
  ms_send_queue_bytes: '256k',
  ms_replay_buffer_bytes: '1M',
  ms_dispatch_overdraft_bytes: '4M',
  ms_request_timeout: 600,
};

/** A session whose connection has stopped reading. */
async function notReading(t, options) {
  let socket;
  const tap = (dialled) => {
    socket = dialled;
  };
  const ends = await pair(t, options, { tap, ms_path_timeout: 0 });
  await ends.session.ping();
  socket.pause();
  return { ...ends, socket, queued: () => ends.server.sessions()[0].stats().queuedBytes };
}

for (const policy of ['stateless_server', 'lossless_peer']) {
  t.test(`${policy}: replies far beyond every bound are all answered on one connection`, async (t) => {
    const { session, server } = await pair(t, { policy, ...tight }, tight);
    server.handle(1, () => ({ data: blob }));
    server.handle(2, async () => ({ data: blob.subarray(0, 10 * KiB) }));
    t.same(
      new Set(await times(24, async () => (await session.request({ type: 1 })).data.equals(blob))),
      new Set([true]),
    );
    await times(8000, async () => void (await session.request({ type: 2 })));
    t.equal(session.stats().faults + server.stats().faults, 0);
  });
}

t.test('two peers that flood each other with large echoes both finish', async (t) => {
  const fixture = await Fixture.open(t);
  const peers = await times(2, (id) => fixture.server(`osd.${id}`, tight));
  const sessions = peers.map((peer, id) => peer.connect(peers[1 - id].address));
  const data = blob.subarray(0, MiB);
  await times(2 * 100, async (index) => void (await sessions[index % 2].request({ type: ECHO, data })));
  t.strictSame(
    peers.map((peer) => peer.stats().faults),
    [0, 0],
  );
});

t.test('async handlers are paced by their replies, stay in order, and let a higher priority pass', async (t) => {
  const { session, server, socket, queued } = await notReading(t, tight);
  const order = [];
  server.handle(1, async ({ front }) => ({ data: blob.subarray(0, order.push(Number(front)) && MiB) }));
  server.handle(NOTE, () => void order.push('note'));
  const urgent = gate();
  server.handle(2, () => void urgent.open());
  const replies = times(100, async (index) => (await session.request({ type: 1, front: String(index) })).data.length);
  await session.send({ type: NOTE });
  await eventually(() => server.stats().messagesReceived === 101 && queued() > 256 * KiB);
  void session.request({ type: 2, priority: 255 });
  await urgent.opened;
  t.ok(order.length < 20 && queued() < 6 * MiB, `${order.length} were handled`);
  socket.resume();
  t.same(new Set(await replies), new Set([MiB]));
  t.strictSame(order, [...Array(100).keys(), 'note']);
});

t.test('a flood of requests that cannot be answered stops at the sender', async (t) => {
  const { session, server } = await notReading(t, tight);
  server.handle(1, () => ({ data: blob.subarray(0, 64 * KiB) }));
  const data = blob.subarray(0, 256 * KiB);
  for (let count = 0; count < 400; count++) session.request({ type: 1, data }).catch(() => {});
  await eventually(() => session.stats().bytesSent > 0 && server.stats().bytesReceived === session.stats().bytesSent);
  t.ok(session.stats().messagesSent < 40);
});

t.test('handlers that wait for each other are not held back for ever', async (t) => {
  const { session, server } = await pair(t);
  const all = gate();
  let started = 0;
  server.handle(1, () => (++started === 500 ? all.open() : all.opened));
  await times(500, () => session.request({ type: 1 }));
  t.equal(started, 500);
});

t.test('unread replies that pacing could not foresee become errors, and the session goes on', async (t) => {
  const { session, server, socket, queued } = await notReading(t, tight);
  const all = gate();
  let started = 0;
  server.handle(1, () => {
    if (++started === 30) all.open({ data: blob });
    return all.opened;
  });
  const outcomes = times(30, () =>
    session.request({ type: 1 }).then(
      () => 'answered',
      ({ code }) => code,
    ),
  );
  await eventually(() => queued() > 100 * MiB);
  await eventually(() => queued() < 9 * MiB);
  socket.resume();
  t.same(new Set(await outcomes), new Set(['answered', 'ERR_VERBLINE_BACKLOG']));
  t.equal(session.stats().faults, 0);
});

t.test('stalled senders keep no other waiting, and go on later with nothing lost', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ms_dispatch_throttle_bytes: '4M' });
  const stalls = [stalling(300 * KiB), stalling(300 * KiB)];
  const stalled = stalls.map(async ({ tap }, id) => {
    const session = (await fixture.client(`client.${id}`, { tap, ms_path_timeout: 0 })).connect(server.address);
    return (await session.request({ type: ECHO, data: blob })).data.equals(blob);
  });
  await eventually(() => stalls.every(({ hasStalled }) => hasStalled));
  const healthy = (await fixture.client('client.b')).connect(server.address);
  for (const data of [blob.subarray(0, 400 * KiB), blob]) {
    t.ok((await healthy.request({ type: ECHO, data })).data.equals(data));
  }
  // One of them has given up its room, and must then give up its memory and its connection too.
  t.match(await until(server, 'state', ({ cause }) => cause === 'fault'), {
    error: { message: /others needed its memory/ },
  });
  for (const stall of stalls) stall.resume();
  t.strictSame(await Promise.all(stalled), [true, true]);
});

t.test('large messages from many peers take turns to arrive', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ms_dispatch_throttle_bytes: '4M' });
  let most = 0;
  server.handle(NOTE, () => {
    const begun = server
      .stats()
      .sessions.reduce((total, { bytesReceived }) => total + (bytesReceived % blob.length), 0);
    most = Math.max(most, begun);
  });
  const sessions = await times(8, async (id) => (await fixture.client(`client.${id}`)).connect(server.address));
  await Promise.all(sessions.map((session) => session.ping()));
  await Promise.all(sessions.map((session) => deliver(session, blob)));
  t.ok(most <= 2 * blob.length, `${most} bytes of others had come`);
});

t.test('peers that have left are forgotten, but not an idle one, nor one that we asked for', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ms_connection_idle_timeout: 0.3 });
  const [left, owed, idle, wanted] = await times(4, (id) => fixture.server(`osd.${id + 1}`, { bind: { nonce: true } }));
  const kept = server.connect(wanted.address);
  server.handle(NOTE, () => owed.close().then(() => delay(1)));
  const resting = idle.connect(server.address);
  await Promise.all([echo(left.connect(server.address)), echo(resting), echo(kept)]);
  await t.rejects(owed.connect(server.address).request({ type: NOTE }));
  await Promise.all([left.close(), wanted.close()]);
  await kept.send({ type: NOTE });
  await eventually(() => server.sessions().length === 2);
  await reaches(resting, 'standby');
  await reaches(resting, 'open');
  t.strictSame(
    server
      .sessions()
      .map(({ name }) => name)
      .sort(),
    ['osd.3', 'osd.4'],
  );
  t.equal(resting.stats().resets, 0);
});

t.test('senders that trickle take turns with a healthy one', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ms_dispatch_throttle_bytes: '16M' });
  const data = Buffer.alloc(16 * MiB, 1);
  const stalls = [stalling(300 * KiB), stalling(300 * KiB)];
  let finished = 0;
  const slow = stalls.map(async ({ tap }, id) => {
    const session = (await fixture.client(`client.${id}`, { tap, ms_path_timeout: 0 })).connect(server.address);
    return (await session.request({ type: ECHO, data }).finally(() => finished++)).data.equals(data);
  });
  await eventually(() => stalls.every(({ hasStalled }) => hasStalled));
  const trickle = setInterval(() => stalls.map((stall) => stall.pass(16 * KiB)), 50);
  await (await fixture.client('client.b')).connect(server.address).request({ type: ECHO, data: blob });
  clearInterval(trickle);
  t.equal(finished, 0);
  for (const stall of stalls) stall.resume();
  t.strictSame(await Promise.all(slow), [true, true]);
});

t.test('peers that do not read share one overdraft, and a peer that reads is still served', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ...tight, ms_dispatch_overdraft_bytes: '64M' });
  server.handle(1, async () => ({ data: blob }));
  const healthy = (await fixture.client('client.b')).connect(server.address);
  await healthy.request({ type: 1 });
  for (let id = 0; id < 6; id++) {
    let socket;
    const tap = (dialled) => (socket ??= dialled);
    const session = (await fixture.client(`client.${id}`, { tap, ms_path_timeout: 0 })).connect(server.address);
    await session.ping();
    socket.pause();
    for (let count = 0; count < 30; count++) session.request({ type: 1 }).catch(() => {});
  }
  await eventually(() => server.stats().messagesReceived === 1 + 6 * 30);
  await times(10, () => healthy.request({ type: 1 }));
  const queued = server.stats().sessions.reduce((total, { queuedBytes }) => total + queuedBytes, 0);
  t.ok(queued <= 64 * MiB + 6 * blob.length, `${queued / MiB} MiB are queued`);
});

t.test('handlers that are known to be slow are still paced by their replies', async (t) => {
  const { session, server, socket, queued } = await notReading(t, tight);
  let [running, most] = [0, 0];
  server.handle(1, () => {
    most = Math.max(most, ++running);
    return delay(400, { data: blob.subarray(0, MiB) }).finally(() => running--);
  });
  socket.resume();
  await session.request({ type: 1 });
  socket.pause();
  for (let count = 0; count < 100; count++) session.request({ type: 1 }).catch(() => {});
  await eventually(() => queued() > 0);
  t.equal(most, 4);
});

t.test("one peer's stuck handlers leave room for another's", async (t) => {
  const { session, server, fixture } = await pair(t, { ms_dispatch_throttle_bytes: '4M' });
  server.handle(NOTE, () => new Promise(() => {}));
  for (let count = 0; count < 600; count++) session.send({ type: NOTE, data: blob.subarray(0, 8 * KiB) });
  await eventually(() => server.stats().throttleStalls > 0);
  const other = (await fixture.client('client.b')).connect(server.address);
  await other.request({ type: ECHO, data: blob.subarray(0, 64 * KiB) });
  t.ok(server.stats().dispatchBytes <= 4 * MiB);
});

t.test('a long poll does not keep out a message that is larger than the throttle', async (t) => {
  const { session, server } = await pair(t, { ms_dispatch_throttle_bytes: '1M' });
  server.handle(NOTE, () => new Promise(() => {}));
  await deliver(session, 'wait');
  t.ok((await session.request({ type: ECHO, data: blob })).data.equals(blob));
});

t.test('handlers that outlive their streams count against the throttle', async (t) => {
  const { session, server } = await pair(t, { ms_dispatch_throttle_bytes: '1M', ms_dispatch_overdraft_bytes: 0 });
  const release = gate();
  let started = 0;
  server.handleStream(NOTE, () => release.opened.then(void started++));
  const open = async () => (await session.openStream({ type: NOTE, data: blob.subarray(0, 200 * KiB) })).destroy();
  const opened = times(20, open);
  await eventually(() => server.stats().throttleStalls > 0 || started === 20);
  t.equal(started, 5);
  release.open();
  await opened;
});
