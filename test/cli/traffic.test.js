import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import t from 'tap';
import { encodeHeader } from '../../packages/cli/dist/shared/echo/protocol.js';
import { listening, loopback, verbline } from './processes.js';
import { tcpServer, testTraffic } from './traffic.js';

testTraffic(t, loopback);

t.test('perf notices one changed bit, in either mode', async (t) => {
  const server = await listening(t, ['perf', '--listen=0']);
  const flipper = await tcpServer(t, (client) => {
    const onward = connect(server.port, server.host).on('error', () => {});
    let position = 0;
    client.on('data', (chunk) => {
      if (position <= 5000 && position + chunk.length > 5000) chunk[5000 - position] ^= 1;
      position += chunk.length;
      onward.write(chunk);
    });
    onward.pipe(client);
  });
  for (const mode of ['echo', 'stream']) {
    const run = await verbline(['perf', flipper.at, '--mode', mode, '--size', '8K']);
    t.match(run, { status: 1, stdout: /^$/, stderr: /ERR_VERBLINE_CORRUPT/ }, mode);
  }
});

t.test('a client that is still writing learns that its bytes came changed', async (t) => {
  const server = await listening(t, ['perf', '--listen=0']);
  const header = encodeHeader({ mode: 'stream', size: 8192, first: 0 });
  const client = connect({ port: server.port, host: server.host, allowHalfOpen: true });
  client.write(header);
  await once(client.end(Buffer.alloc(32 << 20, 0x55)), 'finish');
  t.strictSame([...(await buffer(client)).subarray(header.length)], [0]);
  await server.said(/ERR_VERBLINE_CORRUPT/);
});

t.test('ping takes any echo server, and names one that is silent or speaks something else', async (t) => {
  const ping = async (onSocket, ...args) => verbline(['ping', (await tcpServer(t, onSocket)).at, '--count=1', ...args]);
  t.match(await ping((socket) => socket.pipe(socket)), { status: 0, stdout: /seq=1 time=.*\n1 answered/ });
  t.match(await ping(() => {}, '--timeout=50ms'), { status: 1, stderr: /No answer from .*ETIMEDOUT/ });
  t.match(await ping((socket) => socket.end('SSH-2.0-Something\r\n')), { status: 1, stderr: /ERR_VERBLINE_NOT_PERF/ });
});

t.test('a stranger costs the perf server one connection', async (t) => {
  const server = await listening(t, ['perf', '--listen=0']);
  await once(connect(server.port, server.host).end('GET / HTTP/1.0\r\n\r\n').resume(), 'close');
  await server.said(/ERR_VERBLINE_NOT_PERF/);
  t.match(await verbline(['ping', server.at, '--count=1']), { status: 0 });
});

t.test('a proxy refuses only the new connection when full, and resets a client that it cannot forward', async (t) => {
  const origin = await tcpServer(t, (socket) => socket.pipe(socket));
  const proxy = await listening(t, ['proxy', '--connect', origin.at, '--max-connections=1']);
  const first = connect(proxy.port, proxy.host);
  first.write('a');
  await once(first, 'data');
  await t.rejects(buffer(connect(proxy.port, proxy.host)), { code: 'ECONNRESET' });
  await proxy.said(/ERR_VERBLINE_PROXY_FULL/);
  t.equal(String(await buffer(first.end('b'))), 'b');

  const stranded = await listening(t, ['proxy', '--connect', origin.at]);
  origin.server.close();
  await t.rejects(buffer(connect(stranded.port, stranded.host)), { code: 'ECONNRESET' });
  await stranded.said(/ECONNREFUSED/);
});
