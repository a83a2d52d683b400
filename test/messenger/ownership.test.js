// A buffer is the caller's again once the call that took it has settled, and what a program is given is its alone.
import { setImmediate as turn } from 'node:timers/promises';
import t from 'tap';
import { ECHO, echo, eventually, Fixture, gate, NOTE, pair, times, until } from './fixture.js';

const endings = {
  timeout: () => ({ timeout: 20 }),
  abort: () => ({ signal: AbortSignal.timeout(20) }),
};

/** A server that notes each distinct byte value of what it is given, and a session whose writes are held back. */
async function stalled(t, policy) {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { policy });
  const stored = [];
  server.handle(NOTE, ({ front, data }) => void stored.push(String.fromCharCode(...new Set([...front, ...data]))));
  let socket;
  const tap = (dialled) => {
    socket = dialled;
  };
  const session = (await fixture.client('client.a', { tap })).connect(server.address);
  await session.ping();
  socket.cork();
  return { session, socket, stored };
}

async function giveUp(t, session, size, ending) {
  const pooled = Buffer.alloc(size, 'A');
  const settled = t.rejects(session.request({ type: NOTE, front: pooled, data: pooled }, endings[ending]()));
  await turn();
  t.ok(session.stats().unacknowledgedBytes > 0, 'it has been written');
  await settled;
  pooled.fill('B');
}

for (const ending of Object.keys(endings)) {
  for (const size of [100, 40_000, 1_000_000]) {
    t.test(`after ${ending}, ${size} bytes are not replayed from the caller's buffer`, async (t) => {
      const { session, stored } = await stalled(t, 'lossless_peer');
      await giveUp(t, session, size, ending);
      session.disconnect();
      await session.flush();
      await session.request({ type: NOTE, data: 'C' });
      t.strictSame(stored, ['C']);
    });

    t.test(`after ${ending}, ${size} bytes that are queued in the connection do not change`, async (t) => {
      const { session, socket, stored } = await stalled(t, 'stateless_server');
      await giveUp(t, session, size, ending);
      socket.uncork();
      t.equal(await echo(session), 'hello', 'the lossy session survives');
      t.match(stored.join(), /^A?$/);
    });
  }
}

const SIZES = [1, 100, 20_000, 300_000];
const valuesOf = (bytes) => [...new Set(bytes)];
const upTo = (count) => Array.from({ length: count }, (_, index) => [index]);

for (const size of SIZES) {
  t.test(`one buffer of ${size} bytes serves for every message, though they wait, and are replayed`, async (t) => {
    const { session, server } = await pair(t, {}, { ms_send_queue_bytes: '1M' });
    const [got, block] = [[], Buffer.alloc(size)];
    server.handle(NOTE, ({ front, data }) => void got.push(valuesOf(Buffer.concat([front, data]))));
    for (let index = 0; index < 12; index++) {
      await session.send({ type: NOTE, front: block.fill(index), data: block });
      if (index === 6) session.disconnect();
    }
    block.fill(255);
    await session.flush();
    t.strictSame(got, upTo(12));
  });

  t.test(`one buffer of ${size} bytes serves for every reply, from a plain or an async handler`, async (t) => {
    const { session, server } = await pair(t);
    const scratch = Buffer.alloc(size);
    server.handle(1, ({ data }) => ({ data: scratch.fill(data[0]) }));
    server.handle(2, async ({ data }) => ({ data: scratch.fill(data[0]) }));
    for (const type of [1, 2]) {
      const ask = async (index) => valuesOf((await session.request({ type, data: Buffer.of(index) })).data);
      t.strictSame(await times(30, ask), upTo(30));
    }
  });

  t.test(`each segment of ${size} bytes that a program is given has memory of its own`, async (t) => {
    const { session, server } = await pair(t);
    const data = Buffer.alloc(size, 1);
    const given = [];
    server.on('message', (message) => given.push(message.data));
    server.handle(1, (request) => ({ front: data, data: given.push(request.front, request.data) && data }));
    server.handleStream(1, (stream) => stream.on('data', (chunk) => given.push(chunk)).pipe(stream));
    await session.send({ type: NOTE, data });
    const reply = await session.request({ type: 1, front: 'text', data });
    await until((await session.openStream({ type: 1 })).end(data).resume(), 'end');
    await session.send({ type: NOTE, front: 'text', data, copy: false });
    await session.send({ type: NOTE, data });
    const dropped = until(session, 'dropped');
    session.destroy();
    const [lent, copied] = (await dropped).messages;
    given.push(reply.front, reply.data, lent.front, copied.data);
    t.strictSame(
      given.filter(({ length, buffer }) => length === 0 || length !== buffer.byteLength),
      [],
    );
  });

  t.test(`${size} borrowed bytes last until the handler settles, and then show nothing`, async (t) => {
    const { session, server, fixture } = await pair(t);
    const onward = server.connect((await fixture.server('osd.1')).address);
    const [kept, forwarded, strays] = [[], [], []];
    const handler = async ({ front, data }) => {
      kept.push(front, data);
      strays.push(...valuesOf(new Uint8Array(data.buffer)).filter((value) => value !== 0 && value !== front[0]));
      await turn();
      forwarded.push(onward.request({ type: ECHO, data }));
      return { data, copy: false };
    };
    server.handle(1, handler, { borrow: true });
    const ask = async (index) => {
      const [front, data] = [Buffer.of(index), Buffer.alloc(size + 20 - index, index)];
      return valuesOf((await session.request({ type: 1, front, data })).data);
    };
    const replies = [...(await times(6, ask)), ...(await times(6, (index) => ask(index + 6)))];
    t.strictSame(replies, upTo(12));
    t.strictSame(await times(12, async (index) => valuesOf((await forwarded[index]).data)), upTo(12));
    t.strictSame([strays, kept.filter(({ length }) => length > 0)], [[], []]);
  });
}

t.test('a borrowed request stays whole after its caller has gone, and a handler may transfer it', async (t) => {
  const { session, server } = await pair(t);
  const [release, seen] = [gate(), []];
  const handler = async (request) => {
    await (String(request.data) === 'first' && release.opened);
    seen.push(String(request.data));
    structuredClone(request.data, { transfer: [request.data.buffer] });
  };
  server.handle(1, handler, { borrow: true });
  await session.ping();
  await t.rejects(session.request({ type: 1, data: 'first' }, { timeout: 20.5 }), { code: 'ETIMEDOUT' });
  await session.request({ type: 1, data: 'other' });
  release.open();
  await eventually(() => seen.length === 2);
  await session.request({ type: 1, data: 'third' });
  t.strictSame(seen, ['other', 'first', 'third']);
  t.throws(() => server.handle(2, handler, { borow: true }), { message: /Did you mean borrow/ });
});

t.test('a buffer that is transferred away before it is sent fails aloud', async (t) => {
  for (const size of [100, 300_000]) {
    const { session } = await pair(t);
    const data = Buffer.allocUnsafeSlow(size);
    const asked = session.request({ type: ECHO, data });
    structuredClone(data, { transfer: [data.buffer] });
    await t.rejects(asked, { cause: { code: 'ERR_INVALID_STATE' } });
  }
});

t.test('any typed array serves as a segment, a reply and `into`', async (t) => {
  const { session, server } = await pair(t);
  const numbers = Float32Array.of(1, 2, 3, 4);
  server.handle(1, ({ front, data }) => ({ front, data: new Float32Array(data.buffer).map((value) => 2 * value) }));
  const into = new Float32Array(new SharedArrayBuffer(16));
  const message = { type: 1, front: new DataView(numbers.buffer, 4, 4), data: numbers.subarray(1) };
  const { front } = await session.request(message, { into: into.subarray(1) });
  t.strictSame([front.readFloatLE(), ...into], [2, 0, 4, 6, 8]);
  await t.rejects(session.send({ type: 1, copy: 'no' }), { message: /copy must be true or false/ });
});
