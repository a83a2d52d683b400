import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';
import { openBackend } from '../../core/dist/public.js';
import { createMemoryBackend } from '../dist/index.js';

async function setUp(t, options, settings) {
  const memory = createMemoryBackend(options);
  const transport = await openBackend(memory, settings);
  t.teardown(() => transport.close());
  const pair = async (at) => {
    const listener = await transport.listen(at);
    const [[server], client] = await Promise.all([
      once(listener, 'connection'),
      transport.connect(listener.addresses()),
    ]);
    return { listener, server, client };
  };
  return { memory, transport, pair };
}

async function manyTurns() {
  for (let turn = 0; turn < 20; turn++) await nextTurn();
}

t.test('cut resets both ends of its target, and nothing else', async (t) => {
  const { memory, transport, pair } = await setUp(t);
  const [hit, spared] = [await pair(), await pair()];
  memory.cut(hit.listener.address());
  const errors = await Promise.all([once(hit.client, 'error'), once(hit.server, 'error')]);
  t.match(errors, [[{ code: 'ECONNRESET' }], [{ code: 'ECONNRESET' }]]);
  spared.client.end('alive');
  t.equal(await text(spared.server), 'alive');
  await t.resolves(transport.connect(hit.listener.addresses()));
});

t.test('stall holds data, ends and dials until the last one is lifted', async (t) => {
  const { memory, transport, pair } = await setUp(t);
  const { listener, client, server } = await pair();
  const lifts = [memory.stall(), memory.stall({ port: listener.address().port })];
  const arrived = [];
  client.end('held');
  const both = [text(server), transport.connect(listener.addresses()).then(() => 'dialled')];
  for (const work of both) void work.then((result) => arrived.push(result));
  for (const lift of lifts) {
    await manyTurns();
    t.same(arrived, []);
    lift();
  }
  t.same(await Promise.all(both), ['held', 'dialled']);
});

t.test('refuse fails dials, and leaves connections alone', async (t) => {
  const { memory, transport, pair } = await setUp(t);
  const { listener, client, server } = await pair();
  const lift = memory.refuse(listener.addresses()[0]);
  await t.rejects(transport.connect(listener.addresses()), { code: 'ECONNREFUSED' });
  client.end('alive');
  t.equal(await text(server), 'alive');
  lift();
  await t.resolves(transport.connect(listener.addresses()));
});

t.test('the allowance can be lowered, to reach back-pressure with little data', async (t) => {
  const { pair } = await setUp(t, {}, { ms_async_memory_allowance: '1k' });
  const { client, server } = await pair();
  client.end('x'.repeat(100_000));
  await manyTurns();
  t.notOk(client.writableFinished);
  t.equal((await text(server)).length, 100_000);
});

t.test('addresses: declared ones, wildcards, and one network for each backend', async (t) => {
  const { transport, pair } = await setUp(t, { addresses: ['192.0.2.1'] });
  t.equal((await pair({ host: '192.0.2.1', port: 80 })).client.remoteAddress, '192.0.2.1');
  await t.rejects(transport.listen({ host: '0.0.0.0', port: 80 }), { code: 'EADDRINUSE' });
  await t.rejects(transport.connect({ host: '192.0.2.2', port: 80 }), { code: 'EHOSTUNREACH', hint: /addresses/ });
  await transport.listen({ host: '0.0.0.0', port: 81 });
  await t.resolves(transport.connect({ host: '192.0.2.1', port: 81 }));
  await t.rejects((await setUp(t)).transport.connect({ port: 81 }), { code: 'ECONNREFUSED' });
});

t.test('bad arguments are named', async (t) => {
  t.throws(() => createMemoryBackend({ addresses: ['example.org'] }), /addresses must be/);
  t.throws(() => createMemoryBackend().cut(80), /target must be an object/);
  t.throws(() => createMemoryBackend().stall({ port: -1 }), /port must be/);
});
