import t from 'tap';
import { openBackend } from 'verbline/core';
import { modelBackend } from '../model/index.js';
import { deliver, echo, Fixture, NOTE, tcp, until } from './fixture.js';
import { authority, talksInPrivate } from './tls.js';

const issue = authority();
const model = { host: '127.0.0.1', open: () => openBackend(modelBackend('x722')) };

t.test('over TCP', (t) => talksInPrivate(t, tcp, issue));
t.test('over the model device', (t) => talksInPrivate(t, model, issue));

t.test('nothing readable is written', async (t) => {
  const memory = await Fixture.open(t, model);
  const written = [];
  // TLS writes to a socket's handle, past any tap, so each dial goes through a relay.
  const { transport } = memory;
  const connect = transport.connect.bind(transport);
  transport.connect = async (...args) => {
    const far = await connect(...args);
    const relay = await transport.listen({ host: model.host });
    relay.once('connection', (near) => {
      for (const end of [near, far]) end.on('data', (chunk) => written.push(chunk)).on('error', () => {});
      near.pipe(far).pipe(near);
    });
    return connect(relay.addresses());
  };
  const server = await memory.server('osd.0', { tls: issue('osd.0') });
  await echo((await memory.client('osd.1', { tls: issue('osd.1') })).connect(server.address), 'top secret');
  t.ok(written.length > 0);
  t.notMatch(Buffer.concat(written).toString('latin1'), /top secret|ceph v2/);
});

for (const [where, setup] of Object.entries({ tcp, model })) {
  t.test(`${where}: a listener lets nobody else in`, async (t) => {
    const fixture = await Fixture.open(t, setup);
    const tls = issue('osd.0');
    const server = await fixture.server('osd.0', { tls });
    const strangers = [
      ['no TLS', undefined, 'ERR_VERBLINE_TLS'],
      ["another authority's certificate", { ...authority()('osd.1'), ca: tls.ca }, 'ERR_VERBLINE_TLS'],
      ["another name's certificate", issue('osd.2'), 'ERR_VERBLINE_AUTH'],
    ];
    for (const [what, tls, code] of strangers) {
      const refused = until(server, 'refused', ({ error }) => error.code === code);
      const session = (await fixture.client('osd.1', { tls, ms_initial_backoff: 600, ms_max_backoff: 600 })).connect(
        server.address,
      );
      await session.send({ type: NOTE, data: what });
      t.match(
        await Promise.all([refused, until(session, 'state')]),
        [{ error: { code } }, { state: 'connecting' }],
        what,
      );
      session.destroy();
    }
    t.same([server.sessions(), server.notes], [[], []]);
  });
}

t.test('a dialer checks the listener too, and the hook decides', async (t) => {
  const fixture = await Fixture.open(t);
  const claims = [];
  const authorize = async ({ name, certificate, address }) => claims.push([name, certificate.subject, address]) > 0;
  const server = await fixture.server('mon.a', { tls: { ...issue('shared'), authorize } });
  const wary = (await fixture.client('client.a', { tls: issue('client.a') })).connect(server.address);
  t.match(await until(wary, 'state'), {
    error: { code: 'ERR_VERBLINE_AUTH', message: /may not claim the name mon.a/ },
  });
  wary.destroy();
  const trusting = await fixture.server('client.b', { tls: { ...issue('other'), authorize } });
  t.equal(await echo(trusting.connect(server.address)), 'hello');
  t.same(claims.filter(([name]) => name !== 'client.a').sort(), [
    ['client.b', 'CN=other', trusting.address],
    ['mon.a', 'CN=shared', server.address],
  ]);
});

t.test("a certified peer cannot take over another's session", async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0', { tls: issue('osd.0') });
  const owner = await fixture.server('osd.1', { tls: issue('osd.1') });
  const session = owner.connect(server.address);
  await deliver(session, 'one');
  const other = await fixture.server('osd.2', { tls: issue('osd.2'), bind: { advertise: owner.address } });
  await other.connect(server.address).send({ type: NOTE, data: 'intruder' });
  t.match(await until(server, 'refused'), { error: { code: 'ERR_VERBLINE_AUTH', message: /session with osd.1/ } });
  await deliver(session, 'two');
  t.same(server.notes, ['one', 'two']);
  t.has(server.stats(), { resets: 0, reconnects: 0 });
});

t.test('options that cannot work are refused at once', async (t) => {
  const fixture = await Fixture.open(t);
  await t.rejects(fixture.client('osd.0', { tls: { ...issue('osd.0'), ca: undefined } }), { message: /tls\.ca/ });
  await t.rejects(fixture.client('osd.0', { tls: { ...issue('osd.0'), key: 'osd.key' } }), {
    code: 'ERR_VERBLINE_TLS',
  });
});

t.test('settings that allow only the mode secure need tls, in each messenger that they bind', async (t) => {
  const fixture = await Fixture.open(t);
  const refuses = (name, key, options) =>
    fixture.client(name, { settings: { [key]: 'secure' }, ...options }).then(
      () => false,
      ({ code, message, hint }) => code === 'ERR_VERBLINE_CONFIG' && message.includes(key) && hint.includes('`tls`'),
    );
  const names = ['client.a', 'osd.0', 'cache.0', 'mon.a'];
  for (const [key, bound] of Object.entries({
    ms_client_mode: names,
    ms_service_mode: names.slice(1),
    ms_cluster_mode: names.slice(1),
    ms_mon_service_mode: ['mon.a'],
    ms_mon_cluster_mode: ['mon.a'],
  })) {
    for (const name of names) t.equal(await refuses(name, key), bound.includes(name), `${name} and ${key}`);
    t.notOk(await refuses('mon.a', key, { tls: issue('mon.a') }));
    t.notOk(await refuses('mon.a', key, { [key]: 'secure crc' }));
  }
});

t.test('so does ms_mon_client_mode, once the peer turns out to be a mon', async (t) => {
  const fixture = await Fixture.open(t);
  const client = await fixture.client('client.a', { settings: { ms_mon_client_mode: 'secure' } });
  t.equal(await echo(client.connect((await fixture.server('osd.0')).address)), 'hello');
  const session = client.connect((await fixture.server('mon.a')).address);
  t.match(await until(session, 'state'), { state: 'connecting', error: { message: /ms_mon_client_mode = secure/ } });
  t.match(fixture.warnings, [{ code: 'VERBLINE_SESSION_FAILING', hint: /`tls`/ }]);
});
