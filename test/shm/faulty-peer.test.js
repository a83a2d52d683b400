// A peer can write anywhere in a connection's memory. It may lose that connection, and nothing else.
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { start } from '../cli/processes.js';
import { ownPorts } from '../ports.js';
import { closed, echo, echoes, failureOf, host, isFull, KiB, open, resourcesOf, serve } from './support.js';

const RING = 64 * KiB;
const settings = { ms_async_shm_ring_size: RING };

function faulty(t, ...args) {
  const program = fileURLToPath(new URL('faulty-peer.py', import.meta.url));
  const peer = start('python3', [program, ...args], { env: { LD_PRELOAD: '' } });
  t.teardown(() => peer.stop('SIGKILL'));
  return peer;
}

async function listen(t) {
  const { transport } = await open(t, settings);
  const listener = await transport.listen({ host, port: (await ownPorts(1))[0], allowHalfOpen: true });
  return { transport, listener, port: listener.address().port };
}

t.setTimeout(0);

t.test('random bytes over the rings spare a neighbour, and leave nothing behind', { timeout: 600_000 }, async (t) => {
  const { transport, listener, port } = await listen(t);
  const neighbour = await transport.connect({ host, port: await serve(transport) });
  const before = resourcesOf().mappings;
  const outcomes = [];
  listener.on('connection', (connection) => outcomes.push(closed(echo(connection)).then(() => connection)));
  const first = Number(process.env.VERBLINE_SEED ?? 1);
  const count = isFull ? 10_000 : 300;
  t.has(await faulty(t, 'scribble', port, first, first + count).ended, { status: 0, stderr: '' });
  const connections = await Promise.all(outcomes);
  const codes = new Set(connections.map(({ errored }) => errored?.code));
  t.equal(connections.length, count);
  t.ok(codes.has('EPROTO'), 'some were caught');
  t.same(
    [...codes].filter((code) => ![undefined, 'EPROTO', 'ECONNRESET', 'EPIPE'].includes(code)),
    [],
  );
  t.equal(resourcesOf().mappings, before);
  t.ok(await echoes(neighbour));
});

for (const fault of ['head-too-far', 'head-backwards', 'tail-past-head', 'unknown-state']) {
  t.test(`${fault} is EPROTO, and delivers nothing`, async (t) => {
    const { listener, port } = await listen(t);
    faulty(t, fault, port);
    const [connection] = await once(listener, 'connection');
    await closed(connection.resume().end(Buffer.alloc(RING + 1)));
    t.match(connection.errored, { code: 'EPROTO', message: /corrupted the shared memory/ });
    t.equal(connection.bytesRead, 0);
  });
}

t.test('a chunk stays as it was when the peer overwrites the ring', async (t) => {
  const { listener, port } = await listen(t);
  const peer = faulty(t, 'overwrite', port);
  const [connection] = await once(listener, 'connection');
  const [chunk] = await once(connection, 'data');
  connection.write('seen');
  t.has(await peer.ended, { status: 0 });
  t.ok(chunk.equals(Buffer.alloc(RING, 'a')));
});

t.test('a dialer cannot shrink the memory, or claim an address that is not its to claim', async (t) => {
  const { transport, listener, port } = await listen(t);
  listener.on('connection', echo);
  for (const fault of ['foreign-source', 'other-target', 'no-address']) {
    t.equal((await faulty(t, fault, port).ended).stdout, '3\n', fault);
  }
  t.equal(transport.stats().accepted, 0);
  t.equal((await faulty(t, 'shrink', port).ended).stdout, 'EPERM\n');
});

t.test('a listener that offers unsafe memory is refused', async (t) => {
  const { transport } = await open(t);
  for (const fault of ['unsealed', 'empty', 'odd-size', 'huge', 'nothing', 'short-status']) {
    const [port] = await ownPorts(1);
    await faulty(t, `offer-${fault}`, port).said(/ready/);
    const before = resourcesOf().descriptors;
    t.match(await failureOf(transport.connect({ host, port })), { code: 'EPROTO', port }, fault);
    t.ok(resourcesOf().descriptors <= before, 'and no descriptor is kept');
  }
});
