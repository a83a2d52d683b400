// Other people's libraries, unchanged, on any transport.
import { randomBytes } from 'node:crypto';
import { on, once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { promisify } from 'node:util';
import { create, createFileRegistry, fromBinary, toBinary } from '@bufbuild/protobuf';
import { BytesValueSchema, FileDescriptorProtoSchema, file_google_protobuf_wrappers } from '@bufbuild/protobuf/wkt';
import { createClient } from '@connectrpc/connect';
import { createGrpcTransport, Http2SessionManager } from '@connectrpc/connect-node';
import grpc from '@grpc/grpc-js';
import express from 'express';
import fastify from 'fastify';
import { Agent, fetch as undiciFetch } from 'undici';
import { asSocket, createAgent, createConnector, createHttp2Connection, serve } from 'verbline/http';
import { WebSocket, WebSocketServer } from 'ws';
import { certificateFor } from './certificate.js';

// Node's own fetch takes this Agent only up to its undici 7.
const fetch = Number.parseInt(process.versions.undici, 10) <= 7 ? globalThis.fetch : undiciFetch;

export function testLibraries(t, { host, open }) {
  t.test('Fastify, called by fetch', async (t) => {
    const transport = await open(t);
    const app = fastify().post('/sum', ({ body, ip }) => ({ sum: body.reduce((sum, each) => sum + each), ip }));
    await app.ready();
    await serve(app.server, transport, { host });
    const dispatcher = new Agent({ connect: createConnector(transport), connections: 1 });
    const url = `http://${host}:${app.server.address().port}/sum`;
    const options = { dispatcher, method: 'POST', headers: { 'content-type': 'application/json' }, body: '[1,2,3]' };
    for (const _ of [1, 2]) t.same(await (await fetch(url, options)).json(), { sum: 6, ip: host });
    t.has(transport.stats(), { accepted: 1, dialled: 1 });
    await dispatcher.close();
    await app.close();
    const again = new Agent({ connect: createConnector(transport) });
    await t.rejects(fetch(url, { dispatcher: again }), { cause: { code: 'ECONNREFUSED' } });
  });

  t.test('Express behind TLS, called by fetch', async (t) => {
    const transport = await open(t);
    const certificate = certificateFor(host);
    const file = randomBytes(3_000_000);
    const app = express().get('/', ({ ip, secure }, response) => response.set({ peer: `${ip} ${secure}` }).send(file));
    const server = https.createServer(certificate, app);
    const { port } = (await serve(server, transport, { host })).address();
    const dispatcher = new Agent({ connect: createConnector(transport, { ca: certificate.ca }) });
    const response = await fetch(`https://${host}:${port}`, { dispatcher });
    t.equal(response.headers.get('peer'), `${host} true`);
    t.ok(file.equals(Buffer.from(await response.arrayBuffer())));
    await dispatcher.close();
    const wary = new Agent({ connect: createConnector(transport) });
    const cause = { code: 'DEPTH_ZERO_SELF_SIGNED_CERT' };
    await t.rejects(fetch(`https://${host}:${port}`, { dispatcher: wary }), { cause });
    await promisify(server.close).call(server);
  });

  t.test('ws', async (t) => {
    const transport = await open(t);
    const server = http.createServer();
    new WebSocketServer({ server }).on('connection', (socket) => socket.on('message', (data) => socket.send(data)));
    const { port } = (await serve(server, transport, { host })).address();
    const client = new WebSocket(`ws://${host}:${port}`, { agent: createAgent(transport) });
    await once(client, 'open');
    const sent = [1, 200, 70_000, 2_000_000].map((size) => randomBytes(size));
    for (const data of sent) client.send(data);
    for await (const [data] of on(client, 'message')) {
      t.ok(data.equals(sent.shift()), `${data.length} bytes`);
      if (sent.length === 0) break;
    }
    client.close(1000);
    t.equal((await once(client, 'close'))[0], 1000);
    await promisify(server.close).call(server);
  });

  t.test("grpc-js, called by Connect's gRPC client", async (t) => {
    const transport = await open(t);
    const server = new grpc.Server();
    server.addService(
      { peer: grpcMethod('Peer', false), echo: grpcMethod('Echo', true) },
      {
        peer: (call, respond) => respond(null, Buffer.concat([call.request, Buffer.from(call.getPeer())])),
        echo: (call) => call.pipe(call),
      },
    );
    const injector = server.createConnectionInjector(grpc.ServerCredentials.createInsecure());
    const listener = await transport.listen({ host });
    listener.on('connection', (connection) => injector.injectConnection(asSocket(connection)));

    const baseUrl = `http://${host}:${listener.address().port}`;
    const sessionManager = new Http2SessionManager(baseUrl, {}, { createConnection: createHttp2Connection(transport) });
    const client = createClient(connectService(), createGrpcTransport({ baseUrl, sessionManager }));
    const { value } = await client.peer({ value: Buffer.from('from ') });
    t.match(Buffer.from(value).toString(), `from ${host}:`);

    const sent = Array.from({ length: 32 }, () => randomBytes(256 * 1024));
    const requests = (async function* () {
      for (const value of sent) yield { value };
    })();
    let matched = 0;
    for await (const { value } of client.echo(requests)) if (sent[matched].equals(value)) matched++;
    t.equal(matched, sent.length);
    t.equal(transport.stats().dialled, 1);
    sessionManager.abort();
    await promisify(server.tryShutdown).call(server);
  });
}

function grpcMethod(name, streams) {
  const encode = (value) => Buffer.from(toBinary(BytesValueSchema, create(BytesValueSchema, { value })));
  const decode = (bytes) => fromBinary(BytesValueSchema, bytes).value;
  const kind = { path: `/test.Bytes/${name}`, requestStream: streams, responseStream: streams };
  return { ...kind, requestDeserialize: decode, responseSerialize: encode };
}

/** What a code generator would make of the same two methods. */
function connectService() {
  const types = { inputType: '.google.protobuf.BytesValue', outputType: '.google.protobuf.BytesValue' };
  const method = [
    { name: 'Peer', ...types },
    { name: 'Echo', ...types, clientStreaming: true, serverStreaming: true },
  ];
  const file = create(FileDescriptorProtoSchema, {
    name: 'test.proto',
    package: 'test',
    syntax: 'proto3',
    dependency: ['google/protobuf/wrappers.proto'],
    service: [{ name: 'Bytes', method }],
  });
  return createFileRegistry(file, () => file_google_protobuf_wrappers).getService('test.Bytes');
}
