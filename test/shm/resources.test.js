// What a connection costs, and what is left of it after its process or thread has gone.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import t from 'tap';
import { patternAt } from '../traffic.js';
import { eventually } from '../wait.js';
import { closed, echoes, failureOf, host, isFull, KiB, MiB, open, resourcesOf, serve, startRole } from './support.js';

const PAGE = Number(execFileSync('getconf', ['PAGESIZE']));
const long = { timeout: 300_000 };
t.setTimeout(0);

async function roundTrip(connection, size) {
  connection.write(Buffer.alloc(size));
  for (let left = size; left > 0; ) left -= (connection.read() ?? (await once(connection, 'readable'))).length;
}

t.test('an idle connection goes back to three pages, and its process sleeps', long, async (t) => {
  const { transport } = await open(t);
  const { child, answer: port } = await startRole(t, 'echo');
  const connections = await Promise.all(Array.from({ length: 50 }, () => transport.connect({ host, port })));
  for (const connection of connections) for (let count = 0; count < 100; count++) await roundTrip(connection, 500);
  t.ok(resourcesOf().resident <= 50 * 3 * PAGE, 'small messages never leave the first page');
  await roundTrip(connections[0], 3 * MiB);
  await eventually(() => [process.pid, child.pid].every((pid) => resourcesOf(pid).resident <= 50 * 3 * PAGE));
  const runs = () =>
    readFileSync(`/proc/${child.pid}/status`, 'utf8')
      .match(/^State:\s+(\w)|ctxt_switches:.*/gm)
      .join();
  const staysAsleep = async (before = runs()) => /^State:\sS/.test(before) && (await sleep(700).then(runs)) === before;
  await eventually(staysAsleep);
  t.ok(await echoes(connections[0], 5 * MiB), 'and it still works');
});

t.test('a killed peer leaves what it wrote, and nothing else', long, async (t) => {
  const { transport } = await open(t);
  const listener = await transport.listen({ host, allowHalfOpen: true });
  const { port } = listener.address();
  for (const hasUnread of [false, true]) {
    const [[connection], { child, exited }] = await Promise.all([
      once(listener, 'connection'),
      startRole(t, 'writeAndFreeze', { port, bytes: 3 * MiB }),
    ]);
    if (hasUnread) connection.write('never read');
    child.kill('SIGKILL');
    await exited;
    const outcome = await buffer(connection).then(
      () => 'end',
      ({ code }) => code,
    );
    t.same([connection.bytesRead, outcome], [3 * MiB, hasUnread ? 'ECONNRESET' : 'end']);
    if (!connection.closed) await closed(connection.destroy());
  }
  t.equal(resourcesOf().mappings, 0);

  const server = await startRole(t, 'echo');
  server.child.kill('SIGKILL');
  await server.exited;
  t.match(await failureOf(transport.connect({ host, port: server.answer })), { code: 'ECONNREFUSED' });
  t.equal(await serve(transport, undefined, { port: server.answer }), server.answer, 'its port is free at once');
});

t.test('connections that end in every way leak no descriptor and no mapping', long, async (t) => {
  const { transport } = await open(t);
  const { child, answer: port } = await startRole(t, 'echo');
  const before = [resourcesOf(), resourcesOf(child.pid)];
  for (let count = 0; count < (isFull ? 30_000 : 600); count++) {
    const connection = await transport.connect({ host, port });
    connection.resume().write(Buffer.alloc(count % 7 ? 100 : 100 * KiB));
    await closed(connection[['end', 'destroy', 'resetAndDestroy'][count % 3]]());
  }
  await eventually(() => resourcesOf(child.pid).mappings === 0);
  await eventually(() => resourcesOf(child.pid).descriptors === before[1].descriptors);
  t.ok(resourcesOf().descriptors <= before[0].descriptors);
  t.equal(resourcesOf().mappings, 0);
});

t.test('a worker thread that is terminated amid traffic releases its connections', long, async (t) => {
  const { transport } = await open(t);
  const listener = await transport.listen({ host });
  const program = `import('${import.meta.resolve('verbline')}').then(async ({ createTransport }) => {
    const connection = await (await createTransport('async+shm')).connect({ port: ${listener.address().port} });
    connection.on('drain', () => connection.write(Buffer.alloc(100_000))).emit('drain');
  })`;
  for (let round = 0; round < 3; round++) {
    const worker = new Worker(program, { eval: true });
    const [connection] = await once(listener, 'connection');
    await once(connection, 'data');
    await Promise.all([worker.terminate(), closed(connection)]);
  }
  t.equal(resourcesOf().mappings, 0);
});

t.test('a listener that is out of descriptors accepts again once it has some', long, async (t) => {
  const { transport } = await open(t);
  const { child, answer: port } = await startRole(t, 'exhausted');
  t.match(await failureOf(transport.connect({ host, port, timeout: 50 })), { hint: /out of file descriptors/ });
  const dial = transport.connect({ host, port, timeout: 60_000 });
  await child.run((self) => self.release());
  t.ok(await echoes(await dial));
});

t.test('a stream passes 4 GiB, where the indexes wrap, and leaves the event loop its turns', long, async (t) => {
  const { transport } = await open(t);
  const connection = await transport.connect({ host, port: (await startRole(t, 'sink')).answer });
  let [atLastTurn, mostInOneTurn] = [0, 0];
  let turn = setImmediate(function note() {
    mostInOneTurn = Math.max(mostInOneTurn, connection.bytesWritten - atLastTurn);
    atLastTurn = connection.bytesWritten;
    turn = setImmediate(note);
  });
  for (let at = 0; at < 2 ** 32 + MiB; at += 75_300) {
    if (!connection.write(patternAt(at, 75_300))) await once(connection, 'drain');
  }
  clearImmediate(turn);
  t.equal(Number(await text(connection.end())), connection.bytesWritten);
  t.ok(mostInOneTurn < 8 * MiB, `${mostInOneTurn} bytes in one turn`);
});

t.test('no wake-up is lost when both ends sleep at every chance', long, async (t) => {
  const settings = { ms_async_shm_polling_us: 0, ms_async_shm_ring_size: 64 * KiB };
  const { transport } = await open(t, settings);
  const connection = await transport.connect({ host, port: (await startRole(t, 'echo', { settings })).answer });
  for (let count = 0; count < (isFull ? 500_000 : 5000); count++) await roundTrip(connection, 1);
  t.ok(await echoes(connection, 32 * MiB));
});
