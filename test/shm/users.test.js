// Any user can take or dial an abstract socket's name, so each end checks who the other is.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { tcpServer } from '../cli/traffic.js';
import { ownPorts } from '../ports.js';
import { echo, echoes, failureOf, host, open, serve, startRole } from './support.js';

const [ONE, OTHER] = [60_001, 60_002];
const skip = process.getuid() !== 0 && 'only root can start processes of other users';

t.test("another user cannot take over a TCP server's clients", { skip }, async (t) => {
  const { port } = (await tcpServer(t, echo)).server.address();
  await startRole(t, 'echo', { uid: OTHER, port });
  const { transport, warnings } = await open(t, {}, 'async+shm,async+posix');
  const connection = await transport.connect({ host, port });
  t.same([connection.type, await echoes(connection)], ['async+posix', true]);
  t.match(warnings, [{ code: 'VERBLINE_FALLBACK', message: `the listener belongs to user ${OTHER}` }]);
  t.match((await startRole(t, 'dial', { uid: ONE, port })).answer, { code: 'EACCES', hint: `add ${OTHER} to` });
});

t.test('a listener refuses another user, and says so at both ends', { skip }, async (t) => {
  const { transport, warnings } = await open(t);
  const { answer } = await startRole(t, 'dial', { uid: OTHER, port: await serve(transport) });
  t.match(answer, { code: 'EACCES', hint: `add ${OTHER} to ms_async_shm_allowed_uids at the listener` });
  t.match(warnings, [{ code: 'VERBLINE_REFUSED', message: `refused a process of user ${OTHER}` }]);
  t.equal(transport.stats().accepted, 0);
});

t.test('one user needs no setting, and two must name each other', { skip }, async (t) => {
  const allowing = (uids) => ({ ms_async_shm_allowed_uids: uids });
  const { answer: port } = await startRole(t, 'echo', { uid: ONE, settings: allowing(`7, ${OTHER}`) });
  t.equal((await startRole(t, 'dial', { uid: ONE, port })).answer, true);
  t.equal((await startRole(t, 'dial', { uid: OTHER, port, settings: allowing(`${ONE}`) })).answer, true);
  const { transport } = await open(t, allowing(`${ONE}`));
  t.ok(await echoes(await transport.connect({ host, port })), 'root need not be named');
});

t.test('a privileged port is refused where TCP would refuse it', { skip }, async (t) => {
  const firstOpen = Number(readFileSync('/proc/sys/net/ipv4/ip_unprivileged_port_start'));
  const { answer } = await startRole(t, 'listen', { uid: ONE, port: 1 });
  t.equal(answer, firstOpen > 1 ? 'EACCES' : 1);
  const [port] = await ownPorts(1);
  t.equal((await startRole(t, 'listen', { uid: ONE, port })).answer, port);
});

t.test('a name in place of a number is refused with the remedy', async (t) => {
  t.match(await failureOf(open(t, { ms_async_shm_allowed_uids: 'www-data' })), {
    message: /ms_async_shm_allowed_uids.*id -u/,
  });
});
