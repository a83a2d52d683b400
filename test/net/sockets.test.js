// What the differential test cannot draw: the forms of connect and listen, names, and TLS agents.
import { once } from 'node:events';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { createTransport } from 'verbline';
import { createHttpsAgent } from 'verbline/http';
import { attach, createSocket } from 'verbline/net';
import { createMemoryBackend } from 'verbline/testing';
import { dialFirst } from '../../packages/core/dist/transport/resolve.js';
import { certificateFor } from '../http/certificate.js';

const host = '127.0.0.1';
const transport = await createTransport('async+memory', {}, { backends: [createMemoryBackend()] });
t.teardown(() => transport.close());
const greeter = () =>
  attach(
    net.createServer((socket) => socket.end(socket.type)),
    transport,
  );
const lookupOf =
  (...addresses) =>
  (_name, _options, callback) =>
    setImmediate(
      callback,
      null,
      addresses.map((address) => ({ address, family: 4 })),
    );

t.test('every form of connect, on one socket in turn', async (t) => {
  const server = greeter().listen(0, host);
  t.teardown(() => server.close());
  await once(server, 'listening');
  const { port } = server.address();
  const socket = createSocket(transport);
  t.has(socket, { pending: true, connecting: false });
  const named = { port, host: 'store.invalid', lookup: lookupOf('127.0.0.2', host) };
  for (const args of [[port, host], [String(port), host], [{ port, host }], [named]]) {
    await new Promise((resolve) => socket.connect(...args, resolve));
    const [[data]] = await Promise.all([once(socket, 'data'), once(socket, 'close')]);
    t.equal(String(data), 'async+memory');
  }
  await t.rejects(text(socket.connect(0, host)), { code: 'ECONNREFUSED' });
  t.throws(() => attach(server, transport), { code: 'ERR_SERVER_ALREADY_LISTEN' });
});

t.test('listen(0) has its port at once, and each of many servers has its own', async (t) => {
  const servers = Array.from({ length: 400 }, () => greeter().listen(0));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server, 'listening')));
  t.strictSame(
    servers.map((server) => server.address().port),
    ports,
  );
  t.equal(new Set(ports).size, servers.length);
  for (const server of servers) server.close();
});

t.test("a name's silent address is passed over, and its dial given up", async (t) => {
  const signals = [];
  const dial = (address, signal) =>
    new Promise((resolve, reject) => {
      signals.push(signal);
      if (address === 'refusing') reject(new Error(address));
      if (address === 'good') resolve(address);
    });
  t.equal(await dialFirst(['silent', 'refusing', 'good', 'spare'], 1, new AbortController().signal, dial), 'good');
  t.strictSame(
    signals.map(({ aborted }) => aborted),
    [true, false, false],
  );
});

t.test('an HTTPS response that is read only after its connection has closed is whole', async (t) => {
  const certificate = certificateFor(host);
  const body = 'x'.repeat(200_000);
  const server = https.createServer(certificate, (_request, response) => response.end(body));
  t.teardown(() => server.close());
  await once(attach(server, transport).listen(0, host), 'listening');
  const closed = once(server, 'secureConnection').then(([socket]) => once(socket, 'close'));
  const agent = createHttpsAgent(transport, { ca: certificate.ca, keepAlive: false });
  const [response] = await once(https.get({ host, port: server.address().port, agent }), 'response');
  await closed;
  t.ok((await text(response)) === body);
});
