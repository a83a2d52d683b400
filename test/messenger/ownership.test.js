// Once a request has settled, its buffers are the caller's again.
import { setImmediate as turn } from 'node:timers/promises';
import t from 'tap';
import { echo, Fixture, NOTE } from './fixture.js';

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
