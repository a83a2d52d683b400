// Node's own HTTP, HTTPS and HTTP/2, on any transport.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import { buffer, text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { createAgent, createHttp2Connection, createHttpsAgent, serve } from 'verbline/http';
import { eventually } from '../wait.js';
import { certificateFor } from './certificate.js';

const get = async (client, url, options) => text((await once(client.get(url, options), 'response'))[0]);
const close = (server) => promisify(server.close).call(server);
const describePeer = ({ socket }, response) => response.end(`${socket.remoteAddress} ${socket.remotePort}`);

/** `open(t)` gives a transport that is closed at the end of `t`. */
export function testNodeServers(t, { host, open }) {
  const certificate = certificateFor(host);
  const start = async (t, server, scheme = 'http') => {
    const [serving, dialling] = [await open(t), await open(t)];
    await serve(server, serving, { host });
    t.teardown(() => server.close());
    return { serving, dialling, url: `${scheme}://${host}:${server.address().port}` };
  };

  t.test("keep-alive, maxSockets and the peer's address", async (t) => {
    const { serving, dialling, url } = await start(t, http.createServer(describePeer));
    const agent = createAgent(dialling, { maxSockets: 1 });
    const answers = await Promise.all([1, 2, 3].map(() => get(http, url, { agent })));
    const request = http.get(url, { agent });
    await once(request, 'response');
    t.same(new Set(answers), new Set([`${host} ${request.socket.localPort}`]));
    t.equal(request.socket.remoteAddress, host);
    t.equal(serving.stats().accepted, 1);
  });

  t.test('a bare port is refused, and not taken for any port', async (t) => {
    await t.rejects(serve(http.createServer(), await open(t), 8080), { name: 'TypeError', hint: /host, port/ });
  });

  t.test('a body is echoed while it is still being sent', async (t) => {
    const { dialling, url } = await start(
      t,
      http.createServer((request, response) => request.pipe(response)),
    );
    const body = randomBytes(6_000_000);
    const request = http.request(url, { agent: createAgent(dialling, { keepAlive: false }), method: 'POST' }).end(body);
    t.ok((await buffer((await once(request, 'response'))[0])).equals(body));
  });

  t.test('a client that never finishes its headers gets 408', async (t) => {
    const server = http.createServer({ headersTimeout: 50, requestTimeout: 100, connectionsCheckingInterval: 20 });
    const { dialling } = await start(t, server);
    const connection = await dialling.connect({ host, port: server.address().port });
    connection.write('GET / HTTP/1.1\r\n');
    // If the server gives up before it has read these bytes, a reset follows its answer.
    connection.on('error', () => {});
    t.match(String(await once(connection, 'data')), /^HTTP\/1.1 408/);
  });

  t.test("a request's timeout and abort close its connection", async (t) => {
    const server = http.createServer();
    const { dialling, url } = await start(t, server);
    const arrived = once(server, 'request');
    const request = http.get(url, { agent: createAgent(dialling), timeout: 20 }).on('error', () => {});
    const [[{ socket }]] = await Promise.all([arrived, once(request, 'timeout')]);
    request.destroy();
    await new Promise((resolve) => socket.on('close', resolve));
    t.equal(await promisify(server.getConnections).call(server), 0);
  });

  t.test('close() drops idle connections, waits for a busy one, and frees the port', async (t) => {
    const server = http.createServer((request, response) => request.url === '/idle' && response.end());
    const { serving, dialling, url } = await start(t, server);
    const arrived = once(server, 'request');
    const slow = get(http, url, { agent: createAgent(dialling, { keepAlive: false }) });
    const [, response] = await arrived;
    await get(http, `${url}/idle`, { agent: createAgent(dialling) });
    const order = [];
    const closed = close(server).then(() => order.push('closed'));
    t.notOk(server.listening);
    await t.rejects(get(http, url, { agent: createAgent(dialling) }), { code: 'ECONNREFUSED', hint: /./ });
    order.push('answered');
    response.end('late');
    t.equal(await slow, 'late');
    await closed;
    t.same(order, ['answered', 'closed']);
    t.equal(serving.stats().listeners, 0);
    await eventually(() => serving.stats().connections === 0);
  });

  t.test('HTTPS with certificates at both ends', async (t) => {
    const server = https.createServer({ ...certificate, requestCert: true }, describePeer);
    const { dialling, url } = await start(t, server, 'https');
    const request = https.get(url, { agent: createHttpsAgent(dialling, certificate) });
    const [response] = await once(request, 'response');
    const { localPort, authorized, remoteAddress } = response.socket;
    t.same([await text(response), authorized, remoteAddress], [`${host} ${localPort}`, true, host]);
    await t.rejects(get(https, url, { agent: createHttpsAgent(dialling) }), { code: 'DEPTH_ZERO_SELF_SIGNED_CERT' });
    await close(server);
    await t.rejects(get(https, url, { agent: createHttpsAgent(dialling) }), { code: 'ECONNREFUSED' });
  });

  for (const scheme of ['http', 'https']) {
    t.test(`HTTP/2 at ${scheme}: carries both directions at once, and closes`, async (t) => {
      const server = scheme === 'http' ? http2.createServer() : http2.createSecureServer(certificate);
      server.on('stream', (stream) => {
        stream.respond({ peer: stream.session.socket.remoteAddress });
        stream.pipe(stream);
      });
      const { dialling, url } = await start(t, server, scheme);
      const connect = () => http2.connect(url, { ...certificate, createConnection: createHttp2Connection(dialling) });
      const session = connect();
      await once(session, 'connect');
      t.equal(session.socket.remoteAddress, host);
      const body = randomBytes(1_000_000);
      const echo = async () => {
        const stream = session.request({ ':method': 'POST' }).end(body);
        const [[{ peer }], echoed] = await Promise.all([once(stream, 'response'), buffer(stream)]);
        return peer === host && echoed.equals(body);
      };
      t.same(await Promise.all([echo(), echo()]), [true, true]);
      await Promise.all([close(server), close(session)]);
      await t.rejects(once(connect(), 'connect'), { code: 'ECONNREFUSED' });
    });
  }
}
