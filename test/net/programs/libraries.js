// Knows nothing of verbline. Each library carries 1 MiB to its own server and back. Usage: HOST PORT
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { promisify } from 'node:util';
import grpc from '@grpc/grpc-js';
import fastify from 'fastify';
import { WebSocket, WebSocketServer } from 'ws';

const [host, port] = [process.argv[2], Number(process.argv[3])];
const text = '0123456789abcdef'.repeat(65536);

const app = fastify({ bodyLimit: 2 * text.length }).post('/', ({ body }) => body);
const hook = new Promise((resolve) => app.addHook('onListen', async () => resolve()));
await Promise.all([app.listen({ host, port }), hook]);
assert.ok((await (await fetch(`http://${host}:${port}`, { method: 'POST', body: text })).text()) === text);
await app.close();

const sockets = new WebSocketServer({ port: port + 1 }).on('connection', (peer) =>
  peer.on('message', (data) => peer.send(data)),
);
await once(sockets, 'listening');
const socket = new WebSocket(`ws://${host}:${port + 1}`).on('open', () => socket.send(text));
assert.ok(String((await once(socket, 'message'))[0]) === text);
socket.close();
sockets.close();

const codec = {
  requestSerialize: Buffer.from,
  responseSerialize: Buffer.from,
  requestDeserialize: String,
  responseDeserialize: String,
};
const service = { echo: { path: '/test.Text/Echo', ...codec } };
const server = new grpc.Server();
server.addService(service, { echo: ({ request }, respond) => respond(null, request) });
await promisify(server.bindAsync).call(server, `${host}:${port + 2}`, grpc.ServerCredentials.createInsecure());
const Client = grpc.makeGenericClientConstructor(service, 'Text');
const client = new Client(`${host}:${port + 2}`, grpc.credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
assert.ok((await promisify(client.echo).call(client, text)) === text);
client.close();
await promisify(server.tryShutdown).call(server);
