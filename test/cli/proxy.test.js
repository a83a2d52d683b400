import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { listening, scratch, verbline } from './processes.js';
import { tcpServer } from './traffic.js';

const host = '127.0.0.1';
const ask = (options) => text(connect(options).end('hello'));

/** A server that answers with its name and what it was sent. */
async function origin(t, name, where) {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    socket.on('error', () => {}).write(`${name} `);
    socket.pipe(socket);
  });
  t.teardown(() => server.close());
  await once(server.listen(where), 'listening');
  return server.address();
}

t.test('one proxy has several forwardings, with Unix sockets at either end, for one subnet', async (t) => {
  const [front, back] = ['front.sock', 'back.sock'].map((name) => join(scratch(), name));
  await origin(t, 'unix', back);
  const { port } = await origin(t, 'tcp', { host, port: 0 });
  const forwardings = ['--listen', `${host}:0`, '--connect', back, '--listen', front, '--connect', `${host}:${port}`];
  const args = ['proxy', '--allow', '127.0.0.2/31', '--allow', '::1', ...forwardings];
  const proxy = await listening(t, args);
  t.equal(await ask({ host, port: proxy.port, localAddress: '127.0.0.3' }), 'unix hello');
  t.equal(await ask({ path: front }), 'tcp hello');
  await t.rejects(ask({ host, port: proxy.port, localAddress: '127.0.0.4' }), { code: /ECONNRESET|EPIPE/ });
  await proxy.said(/127\.0\.0\.4.*not allowed/);

  t.match(await verbline(args), { stderr: /address already in use/ }, 'a live socket is not taken over');
  await proxy.stop('SIGKILL');
  await listening(t, args);
  t.equal(await ask({ path: front }), 'tcp hello', 'one that a killed proxy left is');
});

t.test('mistakes are named, and a file in the way is kept', async (t) => {
  const file = join(scratch(), 'notes');
  writeFileSync(file, 'kept');
  const to = ['--connect', `${host}:9`];
  for (const [args, pattern] of [
    [['--listen', file, ...to], /Give a path that is not in use/],
    [['--listen', `${host}:0`, ...to, ...to], /--listen is given for 1 and --connect for 2/],
    [['--listen', `${host}:0`, ...to, '--allow', '192.0.2.0/33'], /must be subnets or addresses/],
    [['--listen', `${host}:0`, '--connect', file], /would pass for a local client.*\n.*--allow/],
    [['--listen', `/${'x'.repeat(107)}`, ...to], /at most 107 bytes/],
  ]) {
    const { status, stderr } = await verbline(['proxy', ...args]);
    t.ok(status > 0);
    t.match(stderr, pattern);
  }
  t.equal(readFileSync(file, 'utf8'), 'kept');
});

t.test('a proxy that is stopped twice, or whose messages nobody reads, still resets both ends', async (t) => {
  const { server, at } = await tcpServer(t, (socket) => socket.write('hello'));
  const proxy = await listening(t, ['proxy', '--connect', at, '--grace=600']);
  const client = connect(proxy.port, proxy.host);
  const [[served]] = await Promise.all([once(server, 'connection'), once(client, 'data')]);
  const resets = [client, served.resume()].map((end) => t.rejects(once(end, 'end'), { code: 'ECONNRESET' }));
  proxy.child.stdout.destroy();
  proxy.child.kill('SIGINT');
  t.match((await Promise.all([proxy.stop('SIGTERM'), ...resets]))[0], { status: 1 });
});

t.test('cat that is stopped before anyone has connected fails too', async (t) => {
  t.match(await (await listening(t, ['cat', '--listen=0'])).stop(), { status: 1, stderr: /cut by SIGTERM/ });
});
