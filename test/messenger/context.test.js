// A session is shared, so none of its work may run in the async context of whoever happened to use it.
import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import t from 'tap';
import { echo, eventually, Fixture, NOTE, pair, times, until } from './fixture.js';

const store = new AsyncLocalStorage();

/** `note(name)` gives a listener, and `seen` has the stores in which each has run. */
function recorder() {
  const seen = {};
  const note = (name) => () => {
    seen[name] = [...new Set([...(seen[name] ?? []), store.getStore()])];
  };
  return { seen, note };
}

t.test("a stream's events and callbacks run as its opener, also after a wait and another's redial", async (t) => {
  const { server, client } = await pair(t, { ms_max_streams: 1 });
  server.handleStream(1, (stream) => stream.pipe(stream));
  server.handleStream(2, () => Promise.reject(new Error('refused')));
  const session = store.run('dialer', () => client.connect(server.address, { anonymous: true }));
  const { seen, note } = recorder();
  const use = async (tenant, type) => {
    const stream = await session.openStream({ type });
    for (const event of ['data', 'drain', 'finish', 'end', 'error', 'close']) stream.on(event, note(tenant));
    store.run('dialer', () => session.disconnect());
    stream.write(Buffer.alloc(1 << 20), note(tenant));
    if (type === 1) await once(stream, 'drain');
    await until(stream.end('last'), 'close');
  };
  await times(3, (index) => store.run(`tenant ${index}`, use, `tenant ${index}`, index === 1 ? 2 : 1));
  t.strictSame(seen, { 'tenant 0': ['tenant 0'], 'tenant 1': ['tenant 1'], 'tenant 2': ['tenant 2'] });
});

t.test('handlers run as whoever registered them, and events as whoever made the messenger', async (t) => {
  const fixture = await Fixture.open(t);
  const { seen, note } = recorder();
  const server = await fixture.server('osd.0');
  const client = await store.run('maker', () => fixture.client('client.a', { onWarning: note('warning') }));
  store.run('registrar', () => {
    client.handle(1, note('handler'));
    client.handleStream(1, (stream) => void stream.on('data', note('stream')).on('end', () => stream.end()));
    client.handle(2, () => Promise.reject(new Error('failed')));
  });
  for (const event of ['message', 'state', 'dropped', 'close']) client.on(event, note(event));
  await store.run('tenant', async () => {
    const session = client.connect(server.address).on('close', note('close'));
    await echo(session);
    const [back] = server.sessions();
    await Promise.all([back.send({ type: NOTE }), back.send({ type: 2 }), back.request({ type: 1 })]);
    await once((await back.openStream({ type: 1 })).end('data').resume(), 'end');
    await session.send({ type: NOTE });
    session.destroy();
    await client.close();
  });
  const [maker, registrar] = [['maker'], ['registrar']];
  const events = { state: maker, message: maker, warning: maker, dropped: maker, close: maker };
  t.strictSame(seen, { ...events, handler: registrar, stream: registrar });
});

t.test("what one handler enters stays its own, and its signal's listeners see it", async (t) => {
  const { server, session } = await pair(t);
  const [found, aborted] = [[], []];
  server.handle(1, (request) => {
    found.push(store.getStore());
    store.enterWith(request.tid);
    return new Promise((resolve) =>
      request.signal.addEventListener('abort', () => resolve(void aborted.push(store.getStore()))),
    );
  });
  const controller = new AbortController();
  const asked = times(3, () => session.request({ type: 1 }, controller).catch(() => {}));
  await eventually(() => found.length === 3);
  controller.abort();
  await Promise.all([asked, eventually(() => aborted.length === 3)]);
  t.strictSame({ found, aborted }, { found: [undefined, undefined, undefined], aborted: [1, 2, 3] });
});
