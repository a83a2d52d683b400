import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { inspect } from 'node:util';
import t from 'tap';
import { createStack, createTransport } from 'verbline';
import { exposeRegion, openRegion } from 'verbline/rma';
import { createMemoryBackend } from 'verbline/testing';
import { unix } from '../../examples/unix-backend/backend.js';
import { encodeHello, REQUEST_BYTES, writeRequest } from '../../packages/rma/dist/framed/wire.js';
import { decodeToken, encodeToken } from '../../packages/rma/dist/token.js';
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
  t.equal(decodeToken(token).addresses[0].host, '127.0.0.2');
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
    [{ size: 1, buffer: Buffer.alloc(1) }, 'ERR_INVALID_ARG_TYPE'],
  ]) {
    t.match(await failureOf(exposeRegion(transport, options)), { code }, inspect(options));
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
    t.match(await failureOf(openRegion(transport, encodeToken({ secret: Buffer.alloc(16), addresses }), options)), {
      code,
    });
    server.close();
  }
});

t.test('a stranger that stays silent is dropped', async (t) => {
  const owner = await transportFor(t, tcp, { ms_connection_ready_timeout: 0.05 });
  const { addresses } = decodeToken((await exposeRegion(owner, { size: 1 })).token);
  await t.resolves(once(connect(addresses[0]).resume(), 'close'));
});

t.test('a peer that asks and does not read costs its owner a bounded amount', async (t) => {
  const owner = await transportFor(t, tcp);
  const { secret, addresses } = decodeToken((await exposeRegion(owner, { size: MiB })).token);
  const socket = connect(addresses[0]).on('error', () => {});
  t.teardown(() => socket.destroy());
  socket.write(encodeHello(secret));
  await once(socket, 'readable');
  const requests = Buffer.alloc(4000 * REQUEST_BYTES);
  for (let at = 0; at < requests.length; at += REQUEST_BYTES) writeRequest(requests, at, false, 0, 256 * KiB);
  socket.write(requests);
  await eventually(() => owner.stats().bytesRead > requests.length);
  t.ok(owner.stats().bytesWritten < 64 * MiB, `of 1000 MiB, it has queued ${owner.stats().bytesWritten} bytes`);
});
