import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { connect } from 'node:net';
import t from 'tap';
import { createMessenger } from 'verbline/messenger';
import { node } from '../cli/processes.js';
import { ownPorts } from '../ports.js';
import { deliver, echo, editingLogin, Fixture, kill, NOTE, onFrames, portOf, reaches, until } from './fixture.js';

const texts = ({ messages }) => messages.map(({ data, written }) => [String(data), written]);

/** A tap that swallows what is written while `isDeaf()`. */
const losing = (isDeaf) => onFrames(() => (isDeaf() ? new Promise(() => {}) : undefined));

t.test('higher priority goes first, and order holds within one', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0');
  const session = (await fixture.client('client.a')).connect(server.address);
  const priorities = { a: 64, b: 127, c: 255, d: 64, e: 255, f: 127 };
  for (const [data, priority] of Object.entries(priorities)) await session.send({ type: NOTE, data, priority });
  await session.flush();
  t.equal(server.notes.join(''), 'cebfad');
});

t.test('a message arrives with its fields, and a handled type is not emitted', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0');
  const session = (await fixture.client('client.a')).connect(`localhost:${portOf(server)}`);
  const fields = { type: 7, priority: 196, version: 3, compatVersion: 2, tid: 2 ** 53 - 1 };
  await session.send({ ...fields, front: 'f', middle: new Uint8Array([1]), data: Buffer.from('d') });
  const segments = { front: Buffer.from('f'), middle: Buffer.of(1), data: Buffer.from('d') };
  t.strictSame(await until(server, 'message'), { ...fields, seq: 1, ...segments });
  const remove = server.handle(NOTE, () => {});
  await deliver(session, 'handled');
  remove();
  await deliver(session, 'emitted');
  t.same(server.notes, ['d', 'emitted']);
});

t.test('a session waits for a peer that is not up yet', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.client('osd.0');
  const [port] = await ownPorts(1);
  const session = (await fixture.client('client.a')).connect(`127.0.0.1:${port}`);
  const sent = deliver(session, 'early');
  await until(session, 'state', ({ error }) => error?.code === 'ECONNREFUSED');
  await server.bind({ port });
  await sent;
  t.same(server.notes, ['early']);
});

for (const [policy, kept] of [
  ['lossless_peer', ['unwritten']],
  ['lossless_peer_reuse', []],
]) {
  t.test(`${policy}: a restart is reported with what it cost`, async (t) => {
    const fixture = await Fixture.open(t);
    let isDeaf = false;
    const [port] = await ownPorts(1);
    const old = await fixture.server('osd.0', { policy, bind: { port } });
    const session = (await fixture.server('osd.1', { policy, tap: losing(() => isDeaf) })).connect(old.address);
    await deliver(session, 'first');
    isDeaf = true;
    await session.send({ type: NOTE, data: 'written' });
    const asked = t.rejects(echo(session), { code: 'ERR_VERBLINE_PEER_RESET' });
    await new Promise(setImmediate);
    isDeaf = false;
    await kill(old);
    await reaches(session, 'reconnecting');
    await session.send({ type: NOTE, data: 'unwritten' });
    const events = Promise.all([until(session, 'reset'), until(session, 'dropped')]);
    const flushed = t.rejects(session.flush(), { code: 'ERR_VERBLINE_PEER_RESET' });
    const fresh = await fixture.server('osd.0', { policy, bind: { port } });
    t.same(texts((await events)[1]), [['written', true], ...(kept.length ? [] : [['unwritten', false]])]);
    await Promise.all([asked, flushed]);
    await deliver(session, 'after');
    t.same(fresh.notes, [...kept, 'after']);
  });
}

t.test('a restarted peer that dials first is reported, and gets no reply meant for its last run', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { policy: 'stateful_server' });
  const answers = [];
  server.handle(NOTE, ({ data }) => new Promise((resolve) => answers.push(() => resolve({ data }))));
  const [port] = await ownPorts(1);
  const old = await fixture.server('osd.1', { bind: { port } });
  const first = old.connect(server.address);
  first.request({ type: NOTE, data: 'old' }).catch(() => {});
  // Raises its global_seq above that with which the next run starts.
  for (let round = 0; round < 3; round++) await first.ping().then(() => first.disconnect());
  await kill(old);
  const reset = until(server, 'reset');
  const session = (await fixture.server('osd.1', { bind: { port } })).connect(server.address);
  const reply = session.request({ type: NOTE, data: 'new' });
  await Promise.all([reset, session.flush()]);
  for (const answer of answers) answer();
  t.equal(String((await reply).data), 'new');
});

t.test('a lossy session reports what it dropped', async (t) => {
  const fixture = await Fixture.open(t);
  let isDeaf = false;
  const server = await fixture.server('osd.0', { policy: 'stateless_server' });
  const session = (await fixture.client('client.a', { tap: losing(() => isDeaf) })).connect(server.address);
  await deliver(session, 'safe');
  t.ok(session.lossy, 'the accepting end decides');
  isDeaf = true;
  await session.send({ type: NOTE, data: 'written' });
  await new Promise(setImmediate);
  await session.send({ type: NOTE, data: 'unwritten' });
  const events = Promise.all([until(session, 'dropped'), once(session, 'close')]);
  session.disconnect();
  t.same(texts((await events)[0]), [
    ['written', true],
    ['unwritten', false],
  ]);
  await t.rejects(session.flush(), { code: 'ERR_VERBLINE_SESSION_CLOSED' });
});

t.test('two names for one peer do not fight over its session', async (t) => {
  const fixture = await Fixture.open(t);
  const [server, client] = [await fixture.server('osd.0'), await fixture.server('osd.1')];
  const sessions = [server.address, `localhost:${portOf(server)}`].map((address) => client.connect(address));
  for (let round = 0; round < 3; round++) {
    t.same(await Promise.all(sessions.map((session) => echo(session))), ['hello', 'hello']);
    for (const session of sessions) session.disconnect();
  }
  t.equal(server.stats().resets + client.stats().resets, 0);
});

t.test('a connection that falls silent is replaced', async (t) => {
  const fixture = await Fixture.open(t);
  let isDeaf = false;
  const server = await fixture.server('osd.0');
  const client = await fixture.client('client.a', { tap: losing(() => isDeaf), ms_path_timeout: 0.2 });
  const session = client.connect(server.address);
  await deliver(session, 'one');
  isDeaf = true;
  const sent = deliver(session, 'two');
  t.match(await until(session, 'state'), { state: 'reconnecting', error: { code: 'ETIMEDOUT' } });
  isDeaf = false;
  await sent;
  t.same(server.notes, ['one', 'two']);
});

t.test('a server gives up a client that does not come back', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { policy: 'stateful_server', ms_connection_idle_timeout: 0.2 });
  const closed = until(server, 'state', ({ state }) => state === 'closed');
  const client = await fixture.client('client.a');
  await deliver(client.connect(server.address), 'bye');
  await client.close();
  t.match(await closed, { previous: 'standby', error: { message: /did not come back/ } });
  t.strictSame(server.stats().sessions, []);
  t.equal(server.stats().messagesReceived, 1);
});

t.test('advertise, nonce and IPv6', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.client('osd.0');
  await t.rejects(server.bind({ host: '0.0.0.0' }), { message: /advertise must be/ });
  t.equal(await server.bind({ advertise: '192.0.2.9:7000', nonce: 5 }), 'async+posix://192.0.2.9:7000/5');
  await t.rejects(server.bind(), { code: 'ERR_VERBLINE_BOUND' });
  await server.unbind();
  const address = await server.bind({ nonce: 5 });
  const client = await fixture.client('client.a');
  t.equal(await echo(client.connect(address)), 'hello');
  const stale = client.connect(address.replace(/5$/, '6'));
  t.match(await until(server, 'refused'), { error: { code: 'ERR_VERBLINE_STALE_ADDRESS' } });
  stale.destroy();
  await server.unbind();
  const six = await server.bind({ host: '::1' }).catch(() => undefined);
  t.test('over IPv6', { skip: !six && 'this host has no ::1' }, async (t) =>
    t.equal(await echo(client.connect(six)), 'hello'),
  );
});

t.test('a name may have any type, which policies and peerType know it by', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('cache.0', { policies: { 'Web-1': 'stateless_server' } });
  const clients = await Promise.all(
    ['Web-1.a.example', 'client.a', 'constructor.7'].map((name) => fixture.client(name)),
  );
  for (const client of clients) await echo(client.connect(server.address, { name: 'cache.0' }));
  t.strictSame(
    server.sessions().map(({ name, lossy }) => [name, lossy]),
    clients.map(({ name }, index) => [name, index === 0]),
  );
  for (const peerType of ['client', 'queue', 'osd']) {
    const session = clients[0].connect(server.address, { peerType, anonymous: true });
    t.match(await until(session, 'state'), {
      error: { code: 'ERR_VERBLINE_AUTH', message: `not of type ${peerType}` },
    });
  }
});

t.test('a peer of another wire version is refused at once, by name', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0');
  for (const version of [1, 2, 4]) {
    const client = await editingLogin(fixture.transport, (payload, at) => payload.fill(version, at + 8, at + 9));
    client.connect(server.address);
    const refusal = { code: 'EPROTONOSUPPORT', message: `wire version ${version}, and this end has version 3` };
    t.match(await until(server, 'refused'), { error: refusal });
    await client.close();
  }
  t.match(fixture.warnings[0], { code: 'VERBLINE_SESSION_FAILING', message: /wire version 1/ });
});

// A Ceph daemon on RoCE would read 65 bytes as a GID, and abort.
t.test('a peer that has sent no banner gets ours and no more', async (t) => {
  const fixture = await Fixture.open(t);
  const socket = connect(portOf(await fixture.server('osd.0')), '127.0.0.1');
  await once(socket, 'readable');
  t.equal(Buffer.concat(await socket.end().toArray()).length, 26);
});

t.test('wrong arguments name their remedy', async (t) => {
  const fixture = await Fixture.open(t);
  const create = (options) => createMessenger(fixture.transport, { name: 'osd.0', ...options });
  await t.rejects(create({ name: 'web' }), { message: /TYPE\.ID/ });
  await t.rejects(create({ policy: 'lossles_peer' }), { message: /probably lossless_peer/ });
  await t.rejects(create({ ms_max_backof: 1 }), { message: /Did you mean ms_max_backoff/ });
  await t.rejects(create({ settings: { ms_max_backoff: 'soon' } }), { code: 'ERR_VERBLINE_CONFIG' });
  await t.rejects(createMessenger(Promise.resolve(fixture.transport), { name: 'osd.0' }), { message: /Transport/ });
  const server = await fixture.server('osd.0', { policy: 'stateful_server' });
  t.throws(() => server.connect('127.0.0.1:1'), { code: 'ERR_VERBLINE_POLICY' });
  const client = await fixture.client('client.a');
  for (const address of ['nowhere', 'v1:127.0.0.1:6789', '127.0.0.1:0', 7])
    t.throws(() => client.connect(address), TypeError);
  const session = client.connect(server.address);
  for (const message of [{}, { type: 0xfffe }, { type: 1, data: 7 }, { type: 1, priority: -1 }, null]) {
    await t.rejects(session.send(message), { code: /^ERR_(INVALID_ARG_TYPE|OUT_OF_RANGE)$/ });
  }
  const misnamed = client.connect(server.address, { name: 'osd.9', anonymous: true });
  t.match(await until(misnamed, 'state'), { error: { code: 'ERR_VERBLINE_AUTH', message: /is osd.0, not osd.9/ } });
  await client.close();
  t.throws(() => client.connect(server.address), { code: 'ERR_VERBLINE_CLOSED' });
});

t.test('changes of state are published, and counted', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { policy: 'stateful_server' });
  const client = await fixture.client('client.a');
  const seen = [];
  const listener = ({ messenger, state, cause }) => messenger === client && seen.push(`${state} ${cause}`);
  subscribe('verbline:session:state', listener);
  t.teardown(() => unsubscribe('verbline:session:state', listener));
  const session = client.connect(server.address);
  await echo(session, 'four');
  session.disconnect();
  await echo(session, 'four');
  await session.close();
  t.same(seen, ['open dialled', 'reconnecting fault', 'open dialled', 'closed close']);
  t.has(client.stats(), { messagesSent: 2, bytesSent: 8, bytesReceived: 8, reconnects: 1, faults: 1, dropped: 0 });
});

t.test('close flushes, and the process then ends by itself', async (t) => {
  const program = `
    import { createTransport } from 'verbline';
    import { createMessenger } from 'verbline/messenger';
    const transport = await createTransport();
    const [one, two] = await Promise.all(['osd.0', 'osd.1'].map((name) => createMessenger(transport, { name, ms_close_timeout: 600 })));
    one.on('message', ({ data }) => console.log(String(data)));
    await two.connect(await one.bind()).send({ type: 1, data: 'last words' });
    await two.close();
    await one.close();`;
  const result = await node(['--input-type=module', '-e', program], { cwd: new URL('.', import.meta.url) });
  t.has(result, { status: 0, stdout: 'last words\n', stderr: '' });
});
