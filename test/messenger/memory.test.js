import { setImmediate as turn } from 'node:timers/promises';
import t from 'tap';
import {
  deliver,
  ECHO,
  echo,
  eventually,
  Fixture,
  gate,
  NOTE,
  pair,
  recordedSession,
  times,
  until,
} from './fixture.js';

const KiB = 1024;
const MiB = 1024 * KiB;
const KEEPALIVE_SIZE = 44;
const block = Buffer.alloc(64 * KiB, 7);

t.test('slow handlers stop the sender, but no other session and no connection', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ms_dispatch_throttle_bytes: '1M' });
  const other = await fixture.server('osd.1');
  const client = await fixture.client('client.a', { ms_send_queue_bytes: '1M', ms_replay_buffer_bytes: '2M' });
  const release = gate();
  let started = 0;
  server.handle(NOTE, () => {
    started++;
    return release.opened;
  });
  const session = client.connect(server.address);
  let queued = 0;
  const sending = (async () => {
    for (; queued < 400; queued++) await session.send({ type: NOTE, data: block });
  })();
  await eventually(() => server.stats().throttleStalls > 0 && session.stats().queuedBytes >= 15 * block.length);
  await session.ping();
  t.equal(await echo(client.connect(other.address)), 'hello');
  t.equal(started, 15);
  t.ok(server.stats().dispatchBytes <= MiB);
  t.ok(queued <= 64 && session.stats().queuedBytes <= MiB);

  const controller = new AbortController();
  const aborted = session.send({ type: NOTE, data: Buffer.alloc(MiB) }, controller);
  controller.abort();
  await t.rejects(aborted, { name: 'AbortError' });
  release.open();
  await sending;
  await session.flush();
  t.has(server.stats(), { messagesReceived: 400, dispatchBytes: 0, reconnects: 0 });
});

t.test('a throttled peer is seen to be alive, and its replies pass the messages that it holds back', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ms_dispatch_throttle_bytes: '64k', ms_dispatch_overdraft_bytes: 0 });
  server.handle(NOTE, () => new Promise(() => {}));
  let connection;
  const tap = (dialled) => {
    connection = dialled;
  };
  const session = (await fixture.client('client.a', { tap, ms_path_timeout: 0.4 })).connect(server.address);
  await times(20, () => session.send({ type: NOTE, data: block }));
  await eventually(() => server.stats().throttleStalls > 0);
  t.equal(await echo(server.sessions()[0]), 'hello');
  const { bytesRead } = connection;
  await eventually(() => connection.bytesRead >= bytesRead + 5 * KEEPALIVE_SIZE);
  t.has(session.stats(), { state: 'open', faults: 0 });
  t.ok(session.stats().messagesSent < 5);
});

t.test('a reply does not pass messages that only wait for credit to come', async (t) => {
  const { server, client, session } = await pair(t);
  server.handle(1, (_, own) => void times(50, () => own.send({ type: NOTE, data: block })));
  await session.request({ type: 1 });
  t.equal(client.notes.length, 50);
});

t.test('a peer without credit, as Ceph, is stopped by not being read from', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ms_dispatch_throttle_bytes: '1M' });
  const release = gate();
  const sizes = [];
  server.handle(NOTE, ({ data }) => sizes.push(data.length) && release.opened);
  const session = (await fixture.cephClient()).connect(server.address);
  const sent = Array.from({ length: 60 }, (_, index) => (index % 10 === 9 ? 2 * MiB : block.length));
  for (const size of sent) void session.send({ type: NOTE, data: Buffer.alloc(size) });
  await eventually(() => server.stats().throttleStalls > 0);
  for (let round = 0; round < 20; round++) await turn();
  t.equal(server.stats().messagesReceived, 10);
  await t.rejects(server.sessions()[0].openStream({ type: NOTE }), { code: 'ERR_VERBLINE_FEATURES' });
  release.open();
  await session.flush();
  await eventually(() => sizes.length === sent.length);
  t.strictSame(sizes, sent);
});

t.test('a message larger than the throttle is let in alone', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ms_dispatch_throttle_bytes: '1M' });
  const running = new Set();
  const company = [];
  server.handle(NOTE, async (message) => {
    running.add(message);
    if ([...running].some(({ data }) => data.length > MiB)) company.push(running.size);
    await turn();
    running.delete(message);
  });
  const session = (await fixture.client('client.a')).connect(server.address);
  const large = Buffer.alloc(3 * MiB);
  await times(30, (index) => session.request({ type: NOTE, data: index % 10 === 5 ? large : block.subarray(0, KiB) }));
  t.same(company, [1, 1, 1]);
});

for (const [count, size] of [
  [2, 64 * KiB],
  [2, KiB],
  [3, 64 * KiB],
]) {
  t.test(`${count} daemons whose handlers await each other finish under 1 MiB (${size} B)`, async (t) => {
    const fixture = await Fixture.open(t);
    const options = { ms_dispatch_throttle_bytes: '1M', ms_request_timeout: 600 };
    const daemons = await times(count, (id) => fixture.server(`osd.${id}`, options));
    const sessions = daemons.map((daemon, id) => daemon.connect(daemons[(id + 1) % count].address));
    for (const [id, daemon] of daemons.entries())
      daemon.handle(NOTE, ({ data }) => sessions[id].request({ type: ECHO, data }));
    const data = block.subarray(0, size);
    const each = size === KiB ? 5000 : 300;
    const replies = await times(count * each, (index) => sessions[index % count].request({ type: NOTE, data }));
    t.ok(replies.every((reply) => reply.data.equals(data)));
    for (const daemon of daemons) t.has(daemon.stats(), { dispatchBytes: 0, faults: 0 });
    t.ok(daemons.some((daemon) => daemon.stats().throttleStalls > 0));
  });
}

t.test('a client that leaves its replies unread stops only itself', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { ms_send_queue_bytes: '1M', ms_dispatch_throttle_bytes: '1M' });
  const large = Buffer.alloc(MiB);
  let handled = 0;
  server.handle(NOTE, () => {
    handled++;
    return { data: large };
  });
  let connection;
  const tap = (dialled) => {
    connection = dialled;
  };
  const slow = (await fixture.client('client.slow', { tap })).connect(server.address);
  await slow.ping();
  connection.pause();
  const replies = times(100, async () => (await slow.request({ type: NOTE })).data.length);
  await eventually(() => handled > 0);
  const quick = (await fixture.client('client.quick')).connect(server.address);
  for (let round = 0; round < 20; round++) await echo(quick);
  t.ok(handled < 40, `${handled} were handled`);
  connection.resume();
  t.same(new Set(await replies), new Set([MiB]));
  t.equal(server.stats().faults, 0);
});

t.test('a message over the limit of either end is refused, and the session goes on', async (t) => {
  const fixture = await Fixture.open(t);
  const tooLarge = { code: 'ERR_VERBLINE_MESSAGE_TOO_LARGE' };
  const server = await fixture.server('osd.0', { ms_max_message_size: '32k' });
  server.handle(1, () => ({ data: block }));
  const session = (await fixture.client('client.a')).connect(server.address);
  await t.rejects(session.send({ type: NOTE, data: Buffer.allocUnsafe(128 * MiB + 1) }), tooLarge);
  const [dropped] = await Promise.all([
    until(session, 'dropped'),
    t.rejects(session.request({ type: ECHO, data: block }), tooLarge),
    session.send({ type: NOTE, data: block }),
  ]);
  t.strictSame([dropped.error.code, ...dropped.messages.map(({ written }) => written)], [tooLarge.code, false]);
  await t.rejects(session.flush(), tooLarge);
  await t.rejects(session.send({ type: NOTE, data: block }), tooLarge);
  await t.rejects(session.request({ type: 1 }), { ...tooLarge, remote: true });
  await deliver(session, 'small');
  t.has(session.stats(), { faults: 0, dropped: 1 });
});

t.test('small messages of one turn share a write, and a large segment that is lent goes as it is', async (t) => {
  const { session, writes } = await recordedSession(t);
  for (let count = 0; count < 100; count++) await session.send({ type: NOTE, data: 'small' });
  await session.flush();
  t.ok(writes.length <= 2, 'two where a slab ends');
  await session.send({ type: NOTE, data: block, copy: false });
  await session.flush();
  t.ok(writes.includes(block));
});
