// A close waits while its peer takes what was sent, and otherwise gives up aloud.
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import t from 'tap';
import { ownPorts } from '../ports.js';
import { stalling } from './faults.js';
import { eventually, Fixture, gate, NOTE, pair, times, until } from './fixture.js';

const KiB = 1024;
const block = Buffer.alloc(64 * KiB, 1);
const lost = { code: 'ERR_VERBLINE_SESSION_CLOSED', message: /Not all that was sent is known to have arrived/ };
/** Each slow peer below needs more than twice this. */
const patient = { ms_close_timeout: 0.4 };

t.jobs = 4;

for (const policy of ['lossless_peer', 'stateless_server']) {
  t.test(`${policy}: slow handlers get every message`, async (t) => {
    const { session, server, client } = await pair(t, { policy, ms_dispatch_throttle_bytes: '64k' }, patient);
    let handled = 0;
    server.handle(NOTE, () => delay(25).then(() => void handled++));
    await times(40, () => session.send({ type: NOTE, data: block }));
    await client.close();
    await server.close();
    t.equal(handled, 40);
  });

  t.test(`${policy}: a peer that takes nothing makes it reject, unless the loss is heard`, async (t) => {
    for (const listens of [false, true]) {
      const { session, client } = await pair(t, { policy }, { tap: stalling(10 * KiB).tap });
      await session.ping();
      await session.send({ type: NOTE, data: block });
      const closed = once(client, 'close');
      if (listens) t.equal((await Promise.all([until(client, 'dropped'), client.close()]))[0].messages.length, 1);
      else await t.rejects(client.close(), { ...lost, cause: { cause: { code: 'ETIMEDOUT' } } });
      await closed;
    }
  });
}

t.test('one frame that trickles in counts as progress', async (t) => {
  const stall = stalling(10 * KiB);
  const { session, server } = await pair(t, patient, { ...patient, tap: stall.tap });
  await session.ping();
  await session.send({ type: NOTE, data: block });
  const trickle = setInterval(() => stall.pass(KiB), 20);
  await session.close().finally(() => clearInterval(trickle));
  t.equal(server.notes.length, 1);
});

t.test('a stream that has been ended reaches its slow reader whole', async (t) => {
  const { session, server } = await pair(t, { ...patient, ms_stream_window_bytes: '64k' }, patient);
  const received = new Promise((resolve) => {
    server.handleStream(NOTE, async (stream) => {
      stream.on('data', () => delay(50, stream.pause()).then(() => stream.resume()));
      let size = 0;
      await once(
        stream.on('data', ({ length }) => (size += length)),
        'end',
      );
      resolve(size);
    });
  });
  (await session.openStream({ type: NOTE })).end(Buffer.alloc(1200 * KiB));
  await session.close();
  t.equal(await received, 1200 * KiB);
});

t.test('a stream that nobody reads is reset at both ends', async (t) => {
  const { session, server } = await pair(t, { ms_stream_window_bytes: '64k' });
  const accepted = gate();
  server.handleStream(NOTE, (stream) => accepted.open(stream.on('error', () => {})));
  const near = (await session.openStream({ type: NOTE })).end(Buffer.alloc(200 * KiB));
  await Promise.all([t.rejects(session.close(), lost), t.rejects(finished(near))]);
  const far = await accepted.opened;
  await eventually(() => far.destroyed);
  await t.rejects(buffer(far), { code: 'ERR_VERBLINE_SESSION_CLOSED' });
});

t.test('a peer that refuses the connection is not waited for', async (t) => {
  const fixture = await Fixture.open(t);
  const session = (await fixture.client('client.a', { ms_close_timeout: 600 })).connect(
    `127.0.0.1:${await ownPorts(1)}`,
  );
  await session.send({ type: NOTE });
  await t.rejects(session.close(), { ...lost, cause: { message: /ECONNREFUSED/ } });
});

t.test('a messenger waits for handlers that go on finishing, but not for a peer that keeps it busy', async (t) => {
  const { session, server, fixture } = await pair(t, patient);
  server.handle(1, ({ data }) => delay(Number(data)));
  const replies = times(10, (index) => session.request({ type: 1, data: String(100 * index) }));
  const busy = setInterval(() => session.request({ type: 1, data: '300' }).catch(() => {}), 20);
  await session.flush();
  await server.close().finally(() => clearInterval(busy));
  t.equal((await replies).length, 10);
  t.match(fixture.warnings, [{ message: /closed while \d+ of its handlers had yet to finish/ }]);
});

t.test('a lossy session warns of what it dropped, and of nothing that arrived', async (t) => {
  const { session, server, client, fixture } = await pair(t, { policy: 'stateless_server' });
  await session.ping();
  const [back] = server.sessions();
  await Promise.all([back.send({ type: NOTE }), until(client, 'message')]);
  await Promise.all([session.close(), once(back, 'close')]);
  t.strictSame(fixture.warnings, []);
  const next = client.connect(server.address);
  await next.ping();
  await next.send({ type: NOTE });
  next.disconnect();
  await once(next, 'close');
  t.match(fixture.warnings, [{ code: 'VERBLINE_MESSAGES_DROPPED' }]);
});
