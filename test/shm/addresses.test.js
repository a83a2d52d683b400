// async+shm by address: wildcards, lists, and the messenger.
import { once } from 'node:events';
import t from 'tap';
import { createMemoryBackend } from 'verbline/testing';
import { tcpServer } from '../cli/traffic.js';
import { Fixture, tapped, until } from '../messenger/fixture.js';
import { receiveNumbered, sendNumbered } from '../messenger/numbered.js';
import { ownPorts } from '../ports.js';
import { eventually } from '../wait.js';
import { echo, echoes, failureOf, host, open, serve } from './support.js';

const LIST = 'async+shm,async+posix';
/** It exists only on the tests' network in memory. */
const ELSEWHERE = '203.0.113.77';

t.test('a wildcard serves every address of this host, and shares its port as on TCP', async (t) => {
  const { transport } = await open(t);
  const [wild, specific] = await ownPorts(2);
  const listener = await transport.listen({ host: '0.0.0.0', port: wild });
  const [[accepted], dialled] = await Promise.all([
    once(listener, 'connection'),
    transport.connect({ host: '127.0.0.2', port: wild, localAddress: '127.0.0.3' }),
  ]);
  t.same(
    [accepted.localAddress, accepted.remoteAddress, dialled.remoteAddress],
    ['127.0.0.2', '127.0.0.3', '127.0.0.2'],
  );
  t.match(await failureOf(transport.listen({ host, port: wild })), { code: 'EADDRINUSE' });

  await Promise.all([host, '127.0.0.2'].map((each) => serve(transport, echo, { host: each, port: specific })));
  t.match(await failureOf(transport.listen({ host: '0.0.0.0', port: specific })), { code: 'EADDRINUSE' });
  t.match(await failureOf(transport.connect({ host: '127.0.0.3', port: specific })), { code: 'ECONNREFUSED' });
  t.ok(await echoes(await transport.connect({ host: 'localhost', port: specific })));
});

t.test('a listener on :: takes IPv4 too', async (t) => {
  const { transport } = await open(t);
  const listener = await transport.listen({ host: '0::0' });
  const [[accepted]] = await Promise.all([
    once(listener, 'connection'),
    transport.connect({ port: listener.address().port }),
  ]);
  t.same([listener.address().address, accepted.remoteAddress], ['::', '::ffff:127.0.0.1']);
});

t.test('another host is refused at once, and a list passes on in silence', async (t) => {
  const alone = await failureOf((await open(t)).transport.connect({ host: ELSEWHERE, port: 1 }));
  t.match(alone, { code: 'EHOSTUNREACH', message: /only this host/, hint: LIST });

  const memory = createMemoryBackend({ addresses: [ELSEWHERE] });
  const port = await serve((await open(t, {}, 'async+memory', [memory])).transport, echo, { host: ELSEWHERE });
  const { transport, warnings } = await open(t, {}, 'async+shm,async+memory', [memory]);
  const far = await transport.connect({ host: ELSEWHERE, port });
  const near = await transport.connect({ host, port: await serve(transport) });
  t.same([far.type, near.type, warnings], ['async+memory', 'async+shm', []]);
  const { fallbacks, members } = transport.stats();
  t.same([fallbacks, members[0].failedDials], [0, 0]);
});

t.test('a list serves TCP clients on its port, and reaches a TCP server with a warning', async (t) => {
  const { transport, warnings } = await open(t, {}, LIST);
  const tcp = (await open(t, {}, 'async+posix')).transport;
  t.ok(await echoes(await tcp.connect({ host, port: await serve(transport) })));
  const { port } = (await tcpServer(t, echo)).server.address();
  t.equal((await transport.connect({ host, port })).type, 'async+posix');
  t.match(warnings, [{ code: 'VERBLINE_FALLBACK', message: /from async\+shm to async\+posix/ }]);
});

t.test('ms_fallback_network moves neither it nor the member after it', async (t) => {
  const settings = { ms_fallback_network: '127.0.0.1/32' };
  const { transport } = await open(t, settings, 'async+shm,async+memory,async+posix', [createMemoryBackend()]);
  const hosts = (await transport.listen({ host: '127.0.0.2' })).addresses().map((address) => address.host);
  t.same(hosts, ['127.0.0.2', '127.0.0.2', host]);
});

t.test('a session goes to TCP while shared memory is gone, and comes back with nothing lost', async (t) => {
  const { transport } = await open(t, {}, LIST);
  let isGone = false;
  const accepted = new Set();
  const faulty = tapped(transport, (connection, direction) => {
    if (direction !== 'accepted' || connection.type !== 'async+shm') return;
    if (isGone) connection.resetAndDestroy();
    else accepted.add(connection);
  });
  const fixture = await Fixture.open(t, { host, open: async () => ({ ...faulty, close() {} }) });
  const options = { ms_failback_delay: 0.2, ms_initial_backoff: 0.01 };
  const peers = [await fixture.server('osd.0', options), await fixture.server('osd.1', options)];
  t.match(peers[0].address, /^async\+shm:\/\/127\.0\.0\.1:(\d+),async\+posix:\/\/127\.0\.0\.1:\1$/);
  const counter = receiveNumbered(peers[0]);
  const session = peers[1].connect(peers[0].address);
  const sender = sendNumbered(session);
  const flowsOver = async (type) => {
    if (session.type !== type) await until(session, 'state', (change) => change.type === type);
    const mark = counter.received;
    await eventually(() => counter.received > mark + 100);
  };
  await flowsOver('async+shm');
  isGone = true;
  for (const connection of accepted) connection.resetAndDestroy();
  await flowsOver('async+posix');
  isGone = false;
  await flowsOver('async+shm');
  const received = await sender.stop();
  t.same(counter, { received, misplaced: 0 });
});
