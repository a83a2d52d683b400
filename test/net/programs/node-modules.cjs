// Knows nothing of verbline. Each of Node's own clients carries 1 MiB to a server and back, by address and by name.
// Usage: HOST PORT, with the server's key and certificate in PEM.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const { buffer } = require('node:stream/consumers');
const tls = require('node:tls');

const [address, port] = [process.argv[2], Number(process.argv[3])];
const keys = { key: process.env.PEM, cert: process.env.PEM, allowHalfOpen: true };
const body = Buffer.alloc(1 << 20, 'abc');
const echo = (socket) => socket.pipe(socket);
const reply = (request, response) => request.pipe(response);
const lookup = (_name, { all }, callback) => setImmediate(callback, null, all ? [{ address, family: 4 }] : address, 4);

async function post(client, options) {
  const request = client.request({ ...options, method: 'POST', agent: false }).end(body);
  return buffer((await once(request, 'response'))[0]);
}

async function stream(scheme, options) {
  const session = http2.connect(`${scheme}://${options.host}:${port}`, options);
  return buffer(session.request({ ':method': 'POST' }).end(body)).finally(() => session.close());
}

const pairs = [
  [() => net.createServer(keys, echo), (options) => buffer(net.connect(options).end(body))],
  [() => tls.createServer(keys, echo), (options) => buffer(tls.connect(options).end(body))],
  [
    () => tls.createServer(keys, echo),
    (options) => buffer(tls.connect({ ...options, socket: net.connect(options) }).end(body)),
  ],
  [() => http.createServer(reply), (options) => post(http, options)],
  [() => https.createServer(keys, reply), (options) => post(https, options)],
  [() => http2.createServer(reply), (options) => stream('http', options)],
  [() => http2.createSecureServer({ ...keys, allowHalfOpen: false }, reply), (options) => stream('https', options)],
];

async function main() {
  const checkServerIdentity = (_name, certificate) => tls.checkServerIdentity(address, certificate);
  for (const [createServer, call] of pairs) {
    const server = createServer();
    await once(server.listen(port, address), 'listening');
    for (const host of [address, 'store.invalid']) {
      assert.ok(
        body.equals(await call({ host, port, lookup, ca: keys.cert, checkServerIdentity })),
        `${call} to ${host}`,
      );
    }
    await new Promise((resolve) => server.close(resolve));
  }
}

void main();
