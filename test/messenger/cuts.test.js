import t from 'tap';
import { cutting } from './faults.js';
import { ECHO, Fixture, NOTE, seeded } from './fixture.js';

t.test('1,000,000 messages with 1,000 cuts arrive once and in order', async (t) => {
  const total = 1_000_000;
  const random = seeded();
  // One cut in ten falls in a handshake, and the acknowledgements are cut too.
  const { tap, counters } = cutting(1000, (direction) => {
    if (random(20) === 0) return random(400);
    return direction === 'dialled' ? random(180_000) : Number.POSITIVE_INFINITY;
  });
  const fixture = await Fixture.open(t);
  const options = { tap, ms_initial_backoff: 0.001, ms_max_backoff: 0.002, ms_send_queue_bytes: '256k' };
  const [sender, receiver] = [await fixture.server('osd.0', options), await fixture.server('osd.1', options)];
  let received = 0;
  let misplaced = 0;
  receiver.handle(NOTE, ({ data }) => {
    if (data.readUInt32LE() !== received++) misplaced++;
  });
  const numbers = new Uint8Array(Uint32Array.from({ length: total }, (_, index) => index).buffer);
  const session = sender.connect(receiver.address);
  for (let index = 0; index < total; index++) {
    await session.send({ type: NOTE, data: numbers.subarray(4 * index, 4 * index + 4) });
  }
  await session.flush();
  t.same({ received, misplaced, cuts: counters.cuts }, { received: total, misplaced: 0, cuts: 1000 });
  t.has(sender.stats(), { messagesSent: total, dropped: 0, resets: 0 });
  const { replayed } = sender.stats();
  t.ok(replayed > 0 && replayed < 5 * total, `${replayed} replayed: a dead connection is given little`);
});

t.test('requests in both directions are handled once, wherever the stream is cut', async (t) => {
  const random = seeded();
  const { tap, counters } = cutting(300, () => random(1500));
  const fixture = await Fixture.open(t);
  const options = { tap, ms_initial_backoff: 0.001, ms_max_backoff: 0.002, ms_request_timeout: 600 };
  const peers = [await fixture.server('osd.0', options), await fixture.server('osd.1', options)];
  const counts = await Promise.all(
    peers.map(async (messenger, index) => {
      const other = peers[1 - index];
      let handled = 0;
      other.handle(NOTE, () => ({ data: String(++handled) }));
      const session = messenger.connect(other.address);
      let asked = 0;
      while (counters.cuts < 300 && String((await session.request({ type: NOTE })).data) === String(asked + 1)) asked++;
      return { asked, handled };
    }),
  );
  t.equal(counters.cuts, 300);
  for (const { asked, handled } of counts) t.equal(handled, asked);
});

t.test('a flipped bit is never delivered, and the message comes again whole', async (t) => {
  const random = seeded();
  let flips = 0;
  const tap = (connection) => {
    const write = connection.write.bind(connection);
    let writes = 0;
    connection.write = (chunk) => {
      // The banner has no CRC, and a flip in its length is a wait for the handshake's deadline.
      if (++writes === 1 || random(15) > 0) return write(chunk);
      const damaged = Buffer.from(chunk);
      damaged[random(damaged.length)] ^= 1 << random(8);
      flips++;
      return write(damaged);
    };
  };
  const fixture = await Fixture.open(t);
  const options = { tap, ms_initial_backoff: 0.001, ms_max_backoff: 0.002, ms_request_timeout: 600 };
  const server = await fixture.server('osd.0', options);
  const session = (await fixture.client('client.a', options)).connect(server.address);
  const codes = new Set();
  session.on('state', ({ error }) => codes.add(error?.code));
  let wrong = 0;
  for (let index = 0; flips < 200; index++) {
    const data = Buffer.alloc(random(20_000), index);
    const reply = await session.request({ type: ECHO, front: String(index), data });
    if (String(reply.front) !== String(index) || !reply.data.equals(data)) wrong++;
  }
  t.equal(wrong, 0);
  t.ok(codes.has('ERR_VERBLINE_CORRUPT'));
});
