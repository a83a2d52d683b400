// Several addresses of one type, and many sessions that dial one address at once.
import t from 'tap';
import { createTransport } from 'verbline';
import { createMemoryBackend } from 'verbline/testing';
import { ownPorts } from '../ports.js';
import { echo, eventually, Fixture, reaches, times, until } from './fixture.js';
import { failsOverBetweenHosts } from './numbered.js';

const hosts = ['127.0.0.1', '127.0.0.2', '127.0.0.3'];

async function inMemory(t) {
  const backend = createMemoryBackend();
  const alive = setInterval(() => {}, 1000);
  t.teardown(() => clearInterval(alive));
  const open = () => createTransport('async+memory', {}, { backends: [backend] });
  return { backend, fixture: await Fixture.open(t, { host: hosts[0], open }) };
}

t.test('a session moves to the next address when its path falls silent, and back', async (t) => {
  const { backend, fixture } = await inMemory(t);
  const options = { ms_path_timeout: 0.3, ms_failback_delay: 0.1, ms_connection_ready_timeout: 0.3 };
  await failsOverBetweenHosts(t, fixture, {
    hosts: hosts.slice(0, 2),
    options,
    cut: () => backend.stall({ host: hosts[0] }),
  });
});

t.test('a dial passes over addresses that are dead, and fails only if all are', async (t) => {
  const fixture = await Fixture.open(t);
  const [port] = await ownPorts(1);
  const server = await fixture.server('osd.0', { bind: { host: hosts[2], port } });
  const session = (await fixture.client('client.a')).connect(
    hosts.map((host) => `async+posix://${host}:${port}`).join(),
  );
  t.equal(await echo(session), 'hello');
  t.equal(session.stats().faults, 0);
  await server.unbind();
  session.disconnect();
  await until(session, 'state', ({ error }) => error?.code === 'ECONNREFUSED');
});

t.test('bind takes all its hosts or none', async (t) => {
  const fixture = await Fixture.open(t);
  const [port] = await ownPorts(1);
  const server = await fixture.client('osd.0');
  await t.rejects(server.bind({ host: [...hosts, hosts[0]], port }), { code: 'EADDRINUSE' });
  await t.rejects(server.bind({ host: [] }), { message: /at least one/ });
  await t.rejects(server.bind({ host: hosts, advertise: hosts[0] }), { message: /a whole address/ });
  await t.rejects(server.bind({ host: Array(17).fill(hosts[0]) }), { message: /16 addresses/ });
  t.equal(await server.bind({ host: hosts, port }), hosts.map((host) => `async+posix://${host}:${port}`).join());
});

t.test('thousands of sessions that dial at once all open, with few handshakes under way', async (t) => {
  const { fixture } = await inMemory(t);
  let [accepted, opened, most] = [0, 0, 0];
  const server = await fixture.server('osd.0', { tap: () => (most = Math.max(most, ++accepted - opened)) });
  server.on('session', () => opened++);
  const client = await fixture.client('client.a');
  await times(2000, () => reaches(client.connect(server.address, { anonymous: true }), 'open'));
  t.ok(most <= 2 * 256, `${most} at once`);
  t.equal(client.stats().faults, 0);
});

t.test('a silent peer fails the dials that wait for it together, and delays no other', async (t) => {
  const { backend, fixture } = await inMemory(t);
  const [silent, healthy] = await times(2, (id) => fixture.server(`osd.${id}`, { bind: { host: hosts[id] } }));
  backend.stall({ host: hosts[0] });
  const slow = { ms_connection_ready_timeout: 0.5, ms_initial_backoff: 600, ms_max_backoff: 600 };
  const client = await fixture.client('client.a', slow);
  for (let count = 0; count < 1000; count++) client.connect(silent.address, { anonymous: true });
  await echo(client.connect(healthy.address));
  await eventually(() => client.stats().faults === 1000);
  const { dialled, failedDials } = fixture.transport.stats();
  t.ok(dialled + failedDials <= 257, `${dialled + failedDials} dials`);
});
