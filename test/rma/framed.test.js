import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { inspect } from 'node:util';
import t from 'tap';
import { createStack, createTransport, register } from 'verbline';
import { exposeRegion, openRegion } from 'verbline/rma';
import { createMemoryBackend } from 'verbline/testing';
import { unix } from '../../examples/unix-backend/backend.js';
import { decodeToken, encodeToken } from '../../packages/rma/dist/token.js';
import { encodeHello, REQUEST_BYTES, writeRequest } from '../../packages/rma/dist/wire.js';
import { eventually } from '../wait.js';
import { testRegions } from './suite.js';
import { exposeAndOpen, failureOf, KiB, MiB, transportFor } from './support.js';

const memory = createMemoryBackend();
const on = (msType, common = {}) => ({
  name: msType,
  type: msType.split(',')[0],
  create: (settings) => createTransport(msType, { ...common, ...settings }, { backends: [memory, unix] }),
});
const tcp = on('async+posix');

testRegions(t, tcp);
testRegions(t, on('async+shm'));
testRegions(t, { ...on('async+memory'), stall: () => memory.stall() });
testRegions(t, on('async+unix', { ms_async_unix_namespace: `rma-${process.pid}` }));

t.test('ends with different lists use what they have in common', async (t) => {
  const region = await exposeRegion(await transportFor(t, on('async+memory,async+posix')), { size: 5 });
  region.buffer.write('hello');
  for (const msType of ['async+memory,async+posix', 'async+posix']) {
    const [remote, bytes] = [await openRegion(await transportFor(t, on(msType)), region.token), Buffer.alloc(5)];
    await remote.read(bytes, 0);
    t.same([remote.type, String(bytes)], [on(msType).type, 'hello']);
  }
});

t.test("a stack's network gives a region its address and its settings", async (t) => {
  const stack = await createStack({ cluster_addr: '127.0.0.2', ms_cluster_rma_max_peers: 1 });
  t.teardown(() => stack.close());
  const { token } = await exposeRegion(stack.cluster, { size: 1 });
  t.equal(decodeToken(token).paths[0][0].host, '127.0.0.2');
  await openRegion(stack.public, token);
  t.match(await failureOf(openRegion(stack.public, token)), { code: 'ERR_VERBLINE_CONNECTION_LIMIT' });
});

t.test('a token works as people save it, and a damaged one is named as such', async (t) => {
  const { peer, region } = await exposeAndOpen(t, tcp);
  const { token } = region;
  for (const saved of [`${token}\n`, `\ufeff ${token}\r\n`, token.replace(/.{20}/g, '$&\n')]) {
    t.has(await openRegion(peer, saved), { size: region.size });
  }
  const changed = [...token].map(
    (letter, at) => `${token.slice(0, at)}${letter === 'A' ? 'B' : 'A'}${token.slice(at + 1)}`,
  );
  const cut = [...token].map((_, length) => token.slice(0, length));
  const damaged = [...changed, ...cut, `"${token}"`, `${token}A`, token.repeat(1000)];
  const errors = await Promise.all(damaged.map((text) => failureOf(openRegion(peer, text))));
  t.same([...new Set(errors.map((error) => error?.code))], ['ERR_VERBLINE_BAD_TOKEN']);
  const misplaced = [openRegion(token, peer), openRegion(peer, { token }), openRegion(peer, Buffer.from(token))];
  errors.push(...(await Promise.all(misplaced.map(failureOf))));
  t.match(errors.at(-1), { code: 'ERR_INVALID_ARG_TYPE' });
  t.notOk(inspect(errors, { maxArrayLength: null }).includes(token.slice(6, 20)), 'no error repeats the secret');
});

t.test('bad options are refused, and leave nothing open', async (t) => {
  const transport = await transportFor(t, tcp);
  for (const [options, code] of [
    [undefined, 'ERR_INVALID_ARG_TYPE'],
    [{ size: 0 }, 'ERR_OUT_OF_RANGE'],
    [{ size: 2 ** 60 }, 'ERR_OUT_OF_RANGE'],
    [{ size: '1M' }, 'ERR_INVALID_ARG_TYPE'],
    [{ size: 1, access: 'write' }, 'ERR_INVALID_ARG_TYPE'],
    [{ size: 2, buffer: new SharedArrayBuffer(1) }, 'ERR_INVALID_ARG_TYPE'],
    [{ size: 1, host: [] }, 'ERR_OUT_OF_RANGE'],
    [{ size: 1, host: ['127.0.0.1', 5] }, 'ERR_INVALID_ARG_TYPE'],
    [{ size: 1, host: ['127.0.0.1', '0.0.0.0'] }, 'EADDRNOTAVAIL'],
  ]) {
    t.match(await failureOf(exposeRegion(transport, options)), { code }, inspect(options));
  }
  for (const [buffer, message] of [
    [Buffer.alloc(1), /can be detached/],
    [new ArrayBuffer(1), /can be detached/],
    [new Uint8Array(new SharedArrayBuffer(1, { maxByteLength: 2 })), /can be resized/],
    [new SharedArrayBuffer(0), /byteLength .* from 1/],
  ]) {
    t.match(await failureOf(exposeRegion(transport, { buffer })), { message });
    t.throws(() => register(transport, buffer), { message });
  }
  const inMemory = await transportFor(t, on('async+memory'));
  t.match(await failureOf(exposeRegion(inMemory, { size: 1, host: '0.0.0.0' })), { message: /must name an address/ });
  t.equal(transport.stats().listeners + inMemory.stats().listeners, 0);
});

t.test('another program on the port is a clear error', async (t) => {
  const transport = await transportFor(t, tcp);
  for (const [serve, code] of [
    [(socket) => socket.write('HTTP/1.1 400 Bad Request\r\n\r\n'), 'EPROTO'],
    [(socket) => socket.end(), 'ECONNRESET'],
    [() => {}, 'ETIMEDOUT'],
  ]) {
    const server = createServer((socket) => serve(socket.on('error', () => {}).resume())).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const addresses = [{ type: tcp.type, host: '127.0.0.1', port: server.address().port }];
    const options = code === 'ETIMEDOUT' ? { timeout: 50 } : {};
    t.match(
      await failureOf(openRegion(transport, encodeToken({ secret: Buffer.alloc(16), paths: [addresses] }), options)),
      {
        code,
      },
    );
    server.close();
  }
});

t.test('a connection writes from any typed array, and reads into one', async (t) => {
  for (const setup of [tcp, on('async+shm'), on('async+memory')]) {
    const transport = await transportFor(t, setup);
    const listener = await transport.listen();
    listener.on('connection', (connection) => connection.end(Float64Array.of(0.5, 1.5, 2.5).subarray(1)));
    const [buffer, counts] = [new Float64Array(3), []];
    const onread = { buffer: buffer.subarray(1), callback: (count) => counts.push(count) };
    await once(await transport.connect(listener.addresses(), { onread }), 'close');
    t.strictSame([counts, [...buffer]], [[16], [0, 1.5, 2.5]], setup.name);
  }
});

t.test('a stranger that stays silent is dropped', async (t) => {
  const owner = await transportFor(t, tcp, { ms_connection_ready_timeout: 0.05 });
  const { paths } = decodeToken((await exposeRegion(owner, { size: 1 })).token);
  await t.resolves(once(connect(paths[0][0]).resume(), 'close'));
});

t.test('a peer that asks and does not read costs its owner a bounded amount', async (t) => {
  const owner = await transportFor(t, tcp);
  const { secret, paths } = decodeToken((await exposeRegion(owner, { size: MiB })).token);
  const socket = connect(paths[0][0]).on('error', () => {});
  t.teardown(() => socket.destroy());
  socket.write(encodeHello({ secret, peer: Buffer.alloc(12), link: 0 }));
  await once(socket, 'readable');
  const requests = Buffer.alloc(4000 * REQUEST_BYTES);
  for (let at = 0; at < requests.length; at += REQUEST_BYTES)
    writeRequest(requests, at, { operation: 1, position: 0, length: 256 * KiB });
  socket.write(requests);
  await eventually(() => owner.stats().bytesRead > requests.length);
  t.ok(owner.stats().bytesWritten < 64 * MiB, `of 1000 MiB, it has queued ${owner.stats().bytesWritten} bytes`);
});
