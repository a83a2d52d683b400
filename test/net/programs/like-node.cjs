// Things that Node's native code makes easy to get wrong. Each prints what it sees, which must be as on node:net.
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const net = require('node:net');
const { Writable } = require('node:stream');
const { text } = require('node:stream/consumers');
const tls = require('node:tls');

const certificate = { key: process.env.PEM, cert: process.env.PEM };
const host = '127.0.0.1';
const ignore = () => {};
const servers = [];

async function portOf(server, address = host) {
  servers.push(server);
  await once(server.listen(0, address), 'listening');
  return server.address().port;
}

const secure = (options) => tls.connect({ host, rejectUnauthorized: false, ...options });

const cases = {
  async errors() {
    const server = net.createServer((socket) => socket.once('data', () => socket.resetAndDestroy()));
    const port = await portOf(server);
    const failure = async (emitter) => {
      const [{ name, message, errno, syscall }] = await once(emitter, 'error');
      return [name, message.replace(port, 'PORT'), errno, syscall];
    };
    const client = net.connect(port, host);
    client.write('hello');
    const seen = [await failure(client), await failure(net.createServer().listen(port, host))];
    await once(server.close(), 'close');
    return [...seen, await failure(net.connect(port, host))];
  },

  async 'a dial of the wildcard'() {
    const server = net.createServer((socket) => socket.end(socket.remoteAddress));
    return text(net.connect(await portOf(server, '0.0.0.0'), '0.0.0.0'));
  },

  async 'what an observer sees of a dial'() {
    const entries = [];
    const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
    const port = await portOf(net.createServer((socket) => socket.end()));
    observer.observe({ type: 'net' });
    await once(net.connect(port, host).resume(), 'ready');
    entries.push(...observer.takeRecords());
    observer.disconnect();
    return entries.map(({ name, detail }) => [name, detail.port === port]);
  },

  async 'a close with bytes unread'() {
    const port = await portOf(
      net.createServer((socket) => socket.once('readable', () => setImmediate(() => socket.destroy()))),
    );
    const client = net.connect(port, host).resume();
    client.write(Buffer.alloc(1 << 20));
    return /^(ECONNRESET|EPIPE)$/.test((await once(client, 'error'))[0].code);
  },

  async 'a body that is read after the answer'() {
    let stored = 0;
    const write = (chunk, _encoding, done) => {
      stored += chunk.length;
      setImmediate(done);
    };
    const store = new Writable({ highWaterMark: 1024, write });
    const port = await portOf(http.createServer((request, response) => request.pipe(store) && response.end()));
    const body = `3e8\r\n${'b'.repeat(1000)}\r\n`.repeat(5);
    const client = net.connect(port, host).resume();
    client.write(`POST / HTTP/1.1\r\nHost: store\r\nTransfer-Encoding: chunked\r\n\r\n${body}0\r\n\r\n`);
    await once(store, 'finish');
    client.destroy();
    return stored;
  },

  async 'an HTTP/2 stream whose error has no listener'() {
    const server = http2.createServer().on('session', (session) => session.on('error', ignore));
    server.on('stream', (stream) => {
      stream.write('part');
      stream.resume().destroy(new Error('unheard'));
    });
    const closed = once(server, 'connection').then(([socket]) => new Promise((done) => socket.on('close', done)));
    const client = http2.connect(`http://${host}:${await portOf(server)}`).on('error', ignore);
    await once(client, 'connect');
    client.request().on('error', ignore).end();
    const [{ message }] = await once(process, 'uncaughtException');
    client.destroy();
    await closed;
    return message;
  },

  async 'handlers that throw in a tick'() {
    const port = await portOf(http.createServer((_request, response) => response.end('ok')));
    let left = 10;
    const caught = new Promise((resolve) => process.on('uncaughtException', () => --left || resolve('all')));
    for (let count = 0; count < 10; count++)
      http.get({ host, port, agent: false }, (response) => response.resume().on('end', () => null.fault));
    return caught.finally(() => process.removeAllListeners('uncaughtException'));
  },

  async 'a status before the destroy of an HTTP/2 stream'() {
    const answer = (stream) => {
      stream.respond({ ':status': 429 });
      stream.write('slow down');
      stream.destroy();
    };
    const server = http2.createServer().on('stream', (stream) => stream.resume().once('end', () => answer(stream)));
    const session = http2.connect(`http://${host}:${await portOf(server)}`);
    const [headers] = await once(session.request({ ':method': 'PUT' }).on('error', ignore).end(), 'response');
    session.destroy();
    return headers[':status'];
  },

  async 'TLS that ends at once, at either end'() {
    const server = tls.createServer(certificate);
    const port = await portOf(server);
    const probe = secure({ port }).once('secureConnect', () => probe.end());
    (await once(server, 'secureConnection'))[0].resume();
    const client = secure({ port, allowHalfOpen: true }).resume();
    client.on('end', () => client.end('tail')).write('head');
    return text((await once(server, 'secureConnection'))[0].end('bye'));
  },

  async 'TLS that renegotiates in its callback'() {
    const port = await portOf(tls.createServer({ ...certificate, maxVersion: 'TLSv1.2' }, (socket) => socket.resume()));
    const client = secure({ port });
    await new Promise((resolve) => client.once('secureConnect', () => client.renegotiate({}, resolve)));
    client.end();
    return 'again';
  },

  async 'TLS within TLS, over a socket that is still connecting'() {
    const inner = tls.createServer(certificate, (socket) => socket.end('within'));
    const port = await portOf(tls.createServer(certificate, (socket) => inner.emit('connection', socket)));
    return text(secure({ socket: secure({ port }) }));
  },

  async 'onread is asked for no buffer too many'() {
    let buffers = 0;
    const onread = { buffer: () => Buffer.alloc(2, ++buffers), callback: ignore };
    const port = await portOf(net.createServer((socket) => socket.end('abcdef')));
    await once(net.connect({ host, port, onread }), 'close');
    return buffers;
  },

  async 'a full server drops the newcomer'() {
    const server = Object.assign(net.createServer(), { maxConnections: 1 });
    const port = await portOf(server);
    const clients = [0, 1].map(() => net.connect(port, host).on('error', ignore));
    const [[first]] = await Promise.all([once(server, 'connection'), once(server, 'drop')]);
    for (const socket of [first, ...clients]) socket.destroy();
    return 'one';
  },

  // It is never closed, so the process ends only if it holds nothing up.
  async 'an answer that is never read'() {
    const server = net.createServer((socket) =>
      socket.once('data', () => socket.end('thanks', () => socket.destroy())),
    );
    net.connect(await portOf(server), host).write('job');
    await once((await once(server, 'connection'))[0], 'close');
    return 'left';
  },
};

void (async () => {
  for (const [name, run] of Object.entries(cases)) console.log(name, JSON.stringify(await run()));
  for (const server of servers) server.close();
  console.log('done');
})();
