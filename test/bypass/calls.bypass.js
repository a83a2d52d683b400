// Our own JavaScript calls for a 64 B round trip, by V8's precise coverage. Until V8 inlines them, they are its cost.
import { once } from 'node:events';
import { Session } from 'node:inspector/promises';
import t from 'tap';
import { bypassSetup } from './bypass.mjs';

const ROUNDS = 5000;
const message = Buffer.alloc(64);

const inspector = new Session();
inspector.connect();
await inspector.post('Profiler.enable');
await inspector.post('Profiler.startPreciseCoverage', { callCount: true });
const { createTransport } = await import('verbline');
const { createMessenger } = await import('verbline/messenger');

/** Both ends are in this thread, so that neither sleeps, however busy the machine is. */
async function expectAtEachEnd(t, most, run) {
  await run();
  await inspector.post('Profiler.takePreciseCoverage');
  await run();
  const { result } = await inspector.post('Profiler.takePreciseCoverage');
  const ours = result.filter(({ url }) => /packages\/\w+\/dist/.test(url)).flatMap(({ functions }) => functions);
  const calls = ours.reduce((total, { ranges }) => total + ranges[0].count, 0) / ROUNDS / 2;
  t.ok(calls > 10 && calls <= most, `${calls} calls, at most ${most}`);
}

async function open(t) {
  const transport = await createTransport(bypassSetup.type);
  t.teardown(() => transport.close());
  return transport;
}

t.test('a connection on RDMA', async (t) => {
  const transport = await open(t);
  const listener = await transport.listen({ host: bypassSetup.host });
  const [client, [server]] = await Promise.all([transport.connect(listener.addresses()), once(listener, 'connection')]);
  let [left, done] = [0, () => {}];
  server.on('data', () => server.write(message));
  client.on('data', () => (--left > 0 ? client.write(message) : done()));
  const run = () =>
    new Promise((resolve) => {
      [left, done] = [ROUNDS, resolve];
      client.write(message);
    });
  await expectAtEachEnd(t, 55, run);
});

t.test('the messenger on RDMA', async (t) => {
  const transport = await open(t);
  const [server, client] = await Promise.all(['osd.0', 'client.a'].map((name) => createMessenger(transport, { name })));
  t.teardown(() => Promise.all([client.close(), server.close()]));
  server.handle(1, ({ data }) => ({ data }));
  const session = client.connect(await server.bind({ host: bypassSetup.host }));
  await expectAtEachEnd(t, 180, async () => {
    for (let round = 0; round < ROUNDS; round++) await session.request({ type: 1, data: message });
  });
});
