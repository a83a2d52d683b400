// Paths that stall, fail and come back, and owners that fall behind. Each path is TCP through a relay that the test controls.
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import t from 'tap';
import { createTransport } from 'verbline';
import { exposeRegion, openRegion } from 'verbline/rma';
import { decodeToken, encodeToken } from '../../packages/rma/dist/token.js';
import { eventually } from '../wait.js';
import { failureOf, isAll, KiB, MiB } from './support.js';

setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc');

/** As a cut cable does, `hold` keeps back bytes and closes alike, and `release` delivers them late. */
async function relayTo(t, address) {
  const held = { out: undefined, back: undefined };
  const sockets = new Set();
  const forward = (from, to, way) => {
    const pass = (action) => (held[way] ? held[way].push(action) : action());
    sockets.add(from.on('error', () => {}));
    from.on('data', (chunk) => pass(() => to.write(chunk))).on('close', () => pass(() => to.end()));
  };
  const server = createServer((near) => {
    const far = connect(address);
    forward(near, far, 'out');
    forward(far, near, 'back');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const cut = () => sockets.forEach((socket) => void socket.destroy());
  t.teardown(() => cut(server.close()));
  return {
    address: { ...address, ...{ host: '127.0.0.1', port: server.address().port } },
    held,
    cut,
    hold: (way = 'out') => Object.assign(held, { [way]: [] }),
    release() {
      const actions = [...(held.out ?? []), ...(held.back ?? [])];
      held.out = held.back = undefined;
      for (const action of actions) action();
    },
  };
}

async function overRelays(t, { host = ['127.0.0.1', '127.0.0.2'], size = 4 * MiB, ...settings } = {}) {
  const warnings = [];
  const onWarning = (warning) => warnings.push(warning);
  const [owner, peer] = await Promise.all([1, 2].map(() => createTransport('async+posix', settings, { onWarning })));
  t.teardown(() => Promise.all([owner.close(), peer.close()]));
  const region = await exposeRegion(owner, { size, access: 'read-write', host });
  const { secret, paths } = decodeToken(region.token);
  const relays = await Promise.all(paths.map(([address]) => relayTo(t, address)));
  const token = encodeToken({ secret, paths: relays.map(({ address }) => [address]) });
  const heard = [];
  region.on('notification', (value) => heard.push(value));
  return { owner, peer, region, token, remote: await openRegion(peer, token), relays, warnings, heard };
}

const statesOf = (remote) => remote.paths.map(({ state }) => state).join();
const upTo = (length) => Array.from({ length }, (_, index) => index);

t.test('calls, and the pieces of large ones, are spread over the paths of one peer', async (t) => {
  const { peer, region, remote } = await overRelays(t, { ms_rma_max_peers: 1 });
  const bytes = randomBytes(region.size);
  await remote.write(bytes, 0);
  for (const _ of upTo(10)) await remote.read(Buffer.alloc(100), 0);
  t.ok(region.buffer.equals(bytes));
  const each = { type: 'async+posix', host: '127.0.0.1', port: Number, bytes: 2 * MiB + 500, state: 'up' };
  t.match(remote.paths, [each, each]);
  t.match(await failureOf(openRegion(peer, region.token)), { code: 'ERR_VERBLINE_CONNECTION_LIMIT' });
});

t.test('a silent path is left, its late writes change nothing, and it is used again later', async (t) => {
  const { region, remote, relays, warnings } = await overRelays(t, { ms_rma_timeout: 1 });
  const patient = { timeout: 60_000 };
  relays[0].hold();
  await remote.write(Buffer.alloc(region.size, 1), 0, patient);
  t.equal(statesOf(remote), 'down,up');
  t.ok(isAll(region.buffer, 1) && relays[0].held.out.length > 0, 'the other path finished the call');
  await remote.write(Buffer.alloc(region.size, 2), 0, patient);
  relays[0].release();
  await eventually(() => statesOf(remote) === 'up,up');
  const bytes = Buffer.alloc(region.size);
  await remote.read(bytes, 0, patient);
  t.ok(isAll(bytes, 2));
  t.equal(remote.paths[0].bytes, 2 * MiB);
  t.match(warnings, [{ code: 'VERBLINE_PATH_DOWN', message: /no answer/ }]);
});

t.test('a write that was given up cannot land after a newer one on another path', async (t) => {
  const { region, remote, relays } = await overRelays(t, { ms_rma_timeout: 1000, size: 8 });
  relays[0].hold();
  const aborter = new AbortController();
  const older = failureOf(remote.write(Buffer.alloc(8, 1), 0, { signal: aborter.signal }));
  await eventually(() => relays[0].held.out.length > 0);
  aborter.abort();
  t.match(await older, { name: 'AbortError' });
  await remote.read(Buffer.alloc(8), 0);
  const blocked = failureOf(remote.write(Buffer.alloc(8, 3), 0, { timeout: 1 }));
  await t.resolves(
    remote.read(Buffer.alloc(8), 0, { timeout: 200 }),
    'a read goes on when the write ahead of it fails',
  );
  await blocked;
  const newer = remote.write(Buffer.alloc(8, 2), 0);
  await failureOf(remote.read(Buffer.alloc(8), 0, { timeout: 50 }));
  relays[0].release();
  await newer;
  await Promise.all(upTo(4).map(() => remote.read(Buffer.alloc(8), 0)));
  t.ok(isAll(region.buffer, 2));
});

t.test('notifications outlive their path, and come once each', async (t) => {
  const { remote, relays, heard } = await overRelays(t);
  for (const relay of relays) relay.hold('back');
  for (const notify of [0, 1]) await remote.writev([], { notify });
  await eventually(() => heard.length === 2);
  const used = relays.find(({ held }) => held.back.length > 0);
  used.hold('out');
  await remote.writev([], { notify: 2 });
  used.cut();
  for (const relay of relays) relay.release();
  await remote.close();
  t.strictSame(heard, [0, 1, 2]);
});

t.test('a region opens without a path that is down, and fails with its last', async (t) => {
  const { peer, token, relays } = await overRelays(t);
  const { secret, paths } = decodeToken(token);
  const closed = await peer.listen();
  const nowhere = closed.addresses();
  await closed.close();
  const remote = await openRegion(peer, encodeToken({ secret, paths: [nowhere, paths[1]] }));
  await remote.read(Buffer.alloc(MiB), 0);
  t.equal(statesOf(remote), 'down,up');
  relays[1].cut();
  t.match(await failureOf(remote.read(Buffer.alloc(1), 0)), { code: 'ECONNRESET' });
  t.equal(statesOf(remote), 'down,down');
});

t.test('an owner that takes no notifications holds the writer back', async (t) => {
  const { remote, relays, heard } = await overRelays(t, { host: '127.0.0.1' });
  relays[0].hold();
  let resolved = 0;
  const calls = upTo(3000).map((notify) => remote.writev([], { notify }).then(() => resolved++));
  await nextTurn();
  t.equal(resolved, 1024);
  relays[0].release();
  await Promise.all([...calls, remote.close()]);
  t.strictSame(heard, upTo(3000));
});

t.test('a close says that a notification may be lost', async (t) => {
  for (const code of ['ECONNRESET', 'ETIMEDOUT']) {
    const { remote, relays } = await overRelays(t, {
      host: '127.0.0.1',
      ms_rma_timeout: code === 'ETIMEDOUT' ? 0.05 : 60,
    });
    relays[0].hold();
    await remote.writev([], { notify: 1, timeout: 60_000 });
    if (code === 'ECONNRESET') relays[0].cut();
    t.match(await failureOf(remote.close()), { code });
    await t.resolves(remote.close(), 'once');
  }
});

t.test("a region's events run in the context of its own exposeRegion", async (t) => {
  const [transport, store] = [await createTransport('async+posix'), new AsyncLocalStorage()];
  t.teardown(() => transport.close());
  const expose = (name) => store.run(name, () => exposeRegion(transport, { size: 1, access: 'read-write' }));
  const [, second] = [await expose('first'), await expose('second')];
  const heard = new Promise((resolve) => second.on('notification', () => resolve(store.getStore())));
  await (await openRegion(transport, second.token)).writev([], { notify: 1 });
  t.equal(await heard, 'second');
});

t.test('calls that have failed hold no buffer while the owner is silent', async (t) => {
  const { remote, relays } = await overRelays(t, { host: '127.0.0.1' });
  relays[0].hold();
  const patient = remote.read(Buffer.alloc(1), 0);
  const buffers = [];
  const call = (index) => {
    const buffer = Buffer.alloc(64 * KiB);
    buffers.push(new WeakRef(buffer.buffer));
    return failureOf(remote[index % 2 ? 'read' : 'write'](buffer, 0, { timeout: 1 }));
  };
  const errors = await Promise.all(upTo(300).map(call));
  await nextTurn();
  gc();
  t.same(
    [errors.every(({ code }) => code === 'ETIMEDOUT'), buffers.filter((buffer) => buffer.deref()).length],
    [true, 0],
  );
  relays[0].release();
  await patient;
});
