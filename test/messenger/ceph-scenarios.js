// A counterpart of each scenario in Ceph's test_msgr.cc, under Ceph's name for it. See also synthetic.js.
import { randomBytes } from 'node:crypto';
import { deliver, ECHO, echo, Fixture, gate, kill, NOTE, onFrames, portOf, reaches, TAGS, until } from './fixture.js';
import { syntheticScenarios } from './synthetic.js';

const SERVER = { policy: 'stateless_server' };
const CLIENT = { policy: 'lossy_client' };

/** A tap that counts frames by tag, and lets `inspect` interfere with the nth of a tag. */
function counting(inspect = () => {}) {
  const counts = {};
  const tap = onFrames((tag) => {
    counts[tag] = (counts[tag] ?? 0) + 1;
    return inspect(tag, counts[tag]);
  });
  return { tap, count: (tag) => counts[tag] ?? 0 };
}

/** Holds the first two frames with that tag until both have been written. */
function meeting(heldTag) {
  const both = gate();
  return counting((tag, nth) => {
    if (tag !== heldTag || nth > 2) return undefined;
    if (nth === 2) both.open();
    return both.opened;
  });
}

async function simple(t, fixture, setup, spell) {
  const server = await fixture.server('osd.0', SERVER);
  const client = await fixture.server('client.a', CLIENT);
  const first = client.connect(spell(server));
  t.equal(await echo(first), 'hello');
  t.same([first.name, server.sessions()[0].name], ['osd.0', 'client.a']);

  const oldPort = portOf(server);
  await server.unbind();
  const squatter = await fixture.transport.listen({ host: setup.host, port: oldPort });
  await server.bind({ host: setup.host });
  await squatter.close();
  t.not(portOf(server), oldPort);
  const second = client.connect(spell(server));
  t.equal(await echo(second), 'hello', 'after a rebind');

  second.destroy();
  t.equal(second.state, 'closed');
  const address = spell(server);
  await kill(server);
  const third = client.connect(address);
  await third.send({ type: NOTE });
  t.match(await until(third, 'state'), { state: 'connecting', error: { code: 'ECONNREFUSED' } });

  t.equal(await echo(client.connect(spell(client)), 'myself'), 'myself');
}

const scenarios = {
  SimpleTest: (t, fixture, setup) => simple(t, fixture, setup, ({ address }) => address),

  SimpleMsgr2Test: (t, fixture, setup) => simple(t, fixture, setup, (at) => `[v2:${setup.host}:${portOf(at)}/0]`),

  async FeatureTest(t, fixture) {
    const bit = 1n << 40n;
    const server = await fixture.server('osd.0', { ...SERVER, features: { required: bit } });
    const lacking = (await fixture.client('client.a', { ...CLIENT, features: { supported: 0n } })).connect(
      server.address,
    );
    const [change, refusal] = await Promise.all([until(lacking, 'state'), until(server, 'refused')]);
    t.match([change.state, refusal.error.code], ['connecting', 'ERR_VERBLINE_FEATURES']);
    t.same(server.sessions(), []);
    const able = (await fixture.client('client.b', { ...CLIENT, features: { supported: bit } })).connect(
      server.address,
    );
    t.equal(await echo(able), 'hello');
    t.equal(able.features, bit | (1n << 59n));
  },

  async TimeoutTest(t, fixture) {
    const server = await fixture.server('osd.0', { ...SERVER, ms_connection_idle_timeout: 0.3 });
    const closed = until(server, 'state', ({ state }) => state === 'closed');
    const session = (await fixture.client('client.a', CLIENT)).connect(server.address);
    t.match(await closed, { error: { code: 'ERR_VERBLINE_IDLE' } });
    await reaches(session, 'closed');
  },

  async StatefulTest(t, fixture) {
    const server = await fixture.server('osd.0', { policy: 'stateful_server' });
    const client = await fixture.client('client.a', { policy: 'lossless_client' });
    await deliver(client.connect(server.address), 'one');
    const [kept] = server.sessions();
    client.connect(server.address).destroy();
    await reaches(kept, 'standby');
    const session = client.connect(server.address);
    await deliver(session, 'two');
    t.ok(server.sessions().length === 1 && server.sessions()[0] === kept, 'the server kept its session');

    kept.destroy();
    t.match(await until(session, 'reset'), { code: 'ERR_VERBLINE_PEER_RESET' });
    await deliver(session, 'three');
    t.same(server.notes, ['one', 'two', 'three']);
  },

  async StatelessTest(t, fixture) {
    const server = await fixture.server('osd.0', SERVER);
    const client = await fixture.client('client.a', CLIENT);
    await deliver(client.connect(server.address), 'one');
    const [forgotten] = server.sessions();
    client.connect(server.address).destroy();
    await reaches(forgotten, 'closed');
    const session = client.connect(server.address);
    await deliver(session, 'two');
    t.equal(server.sessions().length, 1);

    server.sessions()[0].destroy();
    await reaches(session, 'closed');
    await t.rejects(session.send({ type: NOTE }), { code: 'ERR_VERBLINE_SESSION_CLOSED' });
    t.same(client.sessions(), []);
  },

  async AnonTest(t, fixture) {
    const server = await fixture.server('osd.0', { policy: 'stateless_registered_server' });
    const client = await fixture.server('client.a', CLIENT);
    const [one, two] = [1, 2].map(() => client.connect(server.address, { anonymous: true }));
    t.same([await echo(one, '1'), await echo(two, '2'), await echo(one, '3')], ['1', '2', '3']);
    t.equal(server.sessions().length, 2);
    one.destroy();
    t.equal(await echo(two), 'hello');
  },

  async ClientStandbyTest(t, fixture) {
    const server = await fixture.server('osd.0', { policy: 'stateful_server' });
    const client = await fixture.server('osd.1', { policy: 'lossless_peer' });
    const session = client.connect(server.address);
    await deliver(session, 'one');
    server.sessions()[0].destroy();
    await reaches(session, 'standby');
    const events = Promise.all([until(session, 'state'), until(session, 'reset')]);
    await deliver(session, 'two');
    t.match(await events, [{ state: 'reconnecting', cause: 'send' }, { code: 'ERR_VERBLINE_PEER_RESET' }]);
    t.same(server.notes, ['one', 'two']);
  },

  async MessageTest(t, fixture) {
    const server = await fixture.server('osd.0', { policy: 'stateful_server' });
    const session = (await fixture.client('client.a')).connect(server.address);
    const large = randomBytes(12 * 1024 * 1024 + 1);
    t.ok((await session.request({ type: ECHO, front: large })).front.equals(large));
    t.ok((await session.request({ type: ECHO, data: large })).data.equals(large));
  },

  async ConnectionRaceTest(t, fixture) {
    const { tap, count } = meeting(TAGS.CLIENT_IDENT);
    const [one, two] = [await fixture.server('osd.0', { tap }), await fixture.server('osd.1', { tap })];
    const sessions = [one.connect(two.address), two.connect(one.address)];
    await Promise.all(sessions.map((session, index) => deliver(session, `from ${index}`)));
    t.same([one.notes, two.notes], [['from 1'], ['from 0']]);
    t.same(
      [...one.sessions(), ...two.sessions()].map(({ state }) => state),
      ['open', 'open'],
    );
    t.equal(count(TAGS.SERVER_IDENT), 1);
  },

  async ConnectionRaceReuseBannerTest(t, fixture) {
    const silent = onFrames((_, direction) => (direction === 'accepted' ? new Promise(() => {}) : undefined));
    const accepted = gate();
    const tap = (connection, direction) => accepted.open(silent(connection, direction));
    // The nonce outranks the rest of an address, so this makes the first the winner of the race.
    const one = await fixture.server('osd.0', { tap, bind: { nonce: 1 } });
    const two = await fixture.server('osd.1', { bind: { nonce: 2 } });
    const waiting = two.connect(one.address);
    const changes = [];
    waiting.on('state', ({ state, cause }) => changes.push([state, cause]));
    await accepted.opened;
    await Promise.all([deliver(waiting, 'from 1'), deliver(one.connect(two.address), 'from 0')]);
    t.same([one.notes, two.notes], [['from 1'], ['from 0']]);
    t.same(changes, [['open', 'accepted']]);
  },

  async MissingServerIdenTest(t, fixture) {
    const { tap, count } = counting((tag, nth) => (tag === TAGS.SERVER_IDENT && nth === 1 ? 'cut' : undefined));
    const server = await fixture.server('osd.0', { policy: 'stateful_server', tap });
    const client = await fixture.client('client.a', { policy: 'lossless_client' });
    server.on('session', (session) => void session.send({ type: NOTE, data: 'down' }));
    await deliver(client.connect(server.address), 'up');
    await server.sessions()[0].flush();
    t.same([server.notes, client.notes, count(TAGS.SERVER_IDENT)], [['up'], ['down'], 2]);
    t.equal(server.stats().resets + client.stats().resets, 0);
  },

  async MissingServerIdenTest2(t, fixture) {
    const { tap } = counting((tag, nth) => (tag === TAGS.SERVER_IDENT && nth === 1 ? 'cut' : undefined));
    const accepting = await fixture.server('osd.0', { tap });
    // So long a back-off that it is the other side that dials.
    const dialling = await fixture.server('osd.1', { ms_initial_backoff: 3600, ms_max_backoff: 3600 });
    const session = dialling.connect(accepting.address);
    await until(session, 'state', ({ cause }) => cause === 'fault');
    const opened = until(session, 'state', ({ state }) => state === 'open');
    await deliver(accepting.connect(dialling.address), 'back');
    await deliver(session, 'forth');
    t.match(await opened, { cause: 'accepted' });
    t.same([accepting.notes, dialling.notes], [['forth'], ['back']]);
    t.equal(accepting.stats().resets + dialling.stats().resets, 0);
  },

  async ReconnectTest(t, fixture) {
    const { tap, count } = counting();
    const server = await fixture.server('osd.0', { policy: 'stateful_server', tap });
    const session = (await fixture.client('client.a', { policy: 'lossless_client', tap })).connect(server.address);
    await deliver(session, 'one');
    session.disconnect();
    await deliver(session, 'two');
    t.same(server.notes, ['one', 'two']);
    t.same([TAGS.CLIENT_IDENT, TAGS.RECONNECT, TAGS.RECONNECT_OK].map(count), [1, 1, 1]);
  },

  async ReconnectRaceTest(t, fixture) {
    const { tap, count } = meeting(TAGS.RECONNECT);
    const [one, two] = [await fixture.server('osd.0', { tap }), await fixture.server('osd.1', { tap })];
    await deliver(one.connect(two.address), 'first');
    const sessions = [one.connect(two.address), two.connect(one.address)];
    for (const session of sessions) session.disconnect();
    await Promise.all(sessions.map((session, index) => deliver(session, `from ${index}`)));
    t.same([one.notes, two.notes], [['from 1'], ['first', 'from 0']]);
    t.equal(count(TAGS.RECONNECT_OK), 1);
    t.ok(count(TAGS.RETRY) <= 1);
  },

  async MarkdownTest(t, fixture, { markdownRounds = 1000 }) {
    const servers = [await fixture.server('osd.0', SERVER), await fixture.server('osd.1', SERVER)];
    const client = await fixture.client('client.a', CLIENT);
    const markDown = () => {
      for (const session of servers.flatMap((server) => server.sessions())) session.destroy();
    };
    for (const server of servers) server.on('message', markDown);
    for (let round = 0; round < markdownRounds; round++) {
      const sessions = servers.map((server) => client.connect(server.address));
      for (const session of sessions) await session.send({ type: NOTE });
      await Promise.all(sessions.map((session) => reaches(session, 'closed')));
    }
    t.ok(servers[0].notes.length + servers[1].notes.length >= markdownRounds);
    t.same(client.sessions(), []);
  },

  ...syntheticScenarios,
};

/** `setup.scale` shortens the long scenarios, for devices on which a connection is expensive. */
export async function runCephScenarios(t, setup) {
  const scaled = { ...setup, markdownRounds: Math.ceil(1000 * (setup.scale ?? 1)) };
  for (const [name, scenario] of Object.entries(scenarios)) {
    await t.test(`${setup.name}: ${name}`, async (t) => scenario(t, await Fixture.open(t, setup), scaled));
  }
}
