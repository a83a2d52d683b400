// What verbline/rma promises on every backend.
import { randomBytes } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { inspect } from 'node:util';
import { allocate, register } from 'verbline';
import { exposeRegion, openRegion } from 'verbline/rma';
import { decodeToken, encodeToken } from '../../packages/rma/dist/token.js';
import { eventually } from '../wait.js';
import { exposeAndOpen, failureOf, isAll, KiB, MiB, transportFor, uncheckedPeer } from './support.js';

const bufferKinds = (transport) => ({ ordinary: Buffer.alloc, allocated: (size) => allocate(transport, size) });

/** @type {Record<string, (t: import('tap').Test, setup: import('./support.js').Setup) => Promise<void>>} */
const cases = {
  async 'reads and writes move exactly their bytes'(t, setup) {
    const size = MiB + 70_000;
    const { peer, region, remote } = await exposeAndOpen(t, setup, { size });
    t.has(remote, { type: setup.type, size, access: 'read-write' });
    const expected = Buffer.from(region.buffer);
    for (const [kind, make] of Object.entries(bufferKinds(peer))) {
      const whole = make(size + 2);
      for (const length of [0, 1, 48, 49, 4096, 4097, 65_537, size - 3]) {
        const [view, position] = [whole.fill(7).subarray(1, 1 + length), (size - length) >> (length % 2)];
        await remote.read(view, position);
        const isExact = view.equals(expected.subarray(position, position + length));
        t.ok(
          isExact && whole[0] === 7 && isAll(whole.subarray(1 + length), 7),
          `${length} bytes into an ${kind} buffer`,
        );
        await remote.write(view.fill(randomBytes(251)), position);
        expected.set(view, position);
        t.ok(region.buffer.equals(expected), `${length} bytes from an ${kind} buffer`);
      }
    }
  },

  async 'any view or ArrayBuffer serves as a buffer'(t, setup) {
    const { region, remote } = await exposeAndOpen(t, setup);
    const [shared, plain] = [new SharedArrayBuffer(32), new ArrayBuffer(8)];
    await remote.write(Float64Array.of(1.5, 2.5, 3.5).subarray(1), 8);
    await Promise.all([remote.read(new DataView(shared, 8, 16), 8), remote.read(plain, 8)]);
    t.same([...new Float64Array(shared), ...new Float64Array(plain)], [0, 2.5, 3.5, 0, 2.5]);
    t.equal(region.buffer.readDoubleLE(16), 3.5);
  },

  async 'a batch moves each piece, and none if one is not allowed'(t, setup) {
    const { peer, region, remote } = await exposeAndOpen(t, setup, { size: 400 * KiB });
    const shared = new SharedArrayBuffer(region.size + 8);
    const registration = register(peer, shared);
    const cut = (bytes) =>
      [
        ...Array.from({ length: 300 }, (_, index) => ({ start: 100 * (299 - index), end: 100 * (300 - index) })),
        { start: 7, end: 7 },
        { start: 30_000, end: region.size },
      ].map(({ start, end }) => ({ buffer: bytes.subarray(start, end), position: start }));
    for (const bytes of [Buffer.alloc(region.size), Buffer.from(shared, 8)]) {
      await remote.readv(cut(bytes));
      t.ok(bytes.equals(region.buffer), 'readv');
      await remote.writev(cut(bytes.fill(randomBytes(251))));
      t.ok(bytes.equals(region.buffer), 'writev');
    }
    registration.close();
    const [good, before] = [{ buffer: Uint32Array.of(1, 2), position: 0 }, Buffer.from(region.buffer)];
    const refused = [[good, { ...good, position: region.size }], [good, null], Array(65_537).fill(good), good];
    t.match(await Promise.all(refused.map((pieces) => failureOf(remote.writev(pieces)))), [
      { code: 'ERR_OUT_OF_RANGE', message: /in piece 1$/ },
      { code: 'ERR_INVALID_ARG_TYPE', message: /in piece 1$/ },
      { code: 'ERR_OUT_OF_RANGE', message: /65536/ },
      { code: 'ERR_INVALID_ARG_TYPE' },
    ]);
    await Promise.all([remote.readv([]), remote.read(Buffer.alloc(1), 0, { timeout: 14_999.75 })]);
    t.ok(region.buffer.equals(before));
  },

  async 'a notification comes once, in order, and after its bytes'(t, setup) {
    const { region, remote } = await exposeAndOpen(t, setup, { size: 3 * 100_000 });
    const heard = [];
    const slot = (index) => region.buffer.subarray(index * 100_000, (index + 1) * 100_000);
    region.on('notification', (value) => heard.push([value, value > 2 || isAll(slot(value), value)]));
    for (const notify of [0, 1]) await remote.write(Buffer.alloc(100_000, notify), notify * 100_000, { notify });
    const halves = [200_000, 250_000].map((position) => ({ buffer: Buffer.alloc(50_000, 2), position }));
    await remote.writev(halves, { notify: 2 });
    await remote.writev([], { notify: 2 ** 32 - 1 });
    for (const notify of [-1, 2 ** 32, 0.5]) t.match(await failureOf(remote.writev(halves, { notify })), RangeError);
    await remote.close();
    t.same(
      heard,
      [0, 1, 2, 2 ** 32 - 1].map((value) => [value, true]),
    );
  },

  async 'a view of a SharedArrayBuffer is a region, with no byte beside it'(t, setup) {
    const [owner, peer] = [await transportFor(t, setup), await transportFor(t, setup)];
    const whole = Buffer.from(new SharedArrayBuffer(10_000)).fill(9);
    const buffer = new Float32Array(whole.buffer, 4100, 25).fill(1.5);
    const region = await exposeRegion(owner, { buffer, access: 'read-write', host: setup.host });
    const [remote, copy] = [await openRegion(peer, region.token), new Float32Array(25)];
    await remote.read(copy, 0);
    await remote.write(Float32Array.of(2.5), 96);
    t.same([remote.size, region.buffer.buffer === whole.buffer, copy[24], buffer[24]], [100, true, 1.5, 2.5]);
    const { call } = await uncheckedPeer(peer, region.token);
    t.match(await call(true, Buffer.alloc(2), 99), { code: 'ECONNRESET' });
    await region.close();
    t.ok(isAll(whole.subarray(0, 4100), 9) && isAll(whole.subarray(4200), 9));
    t.equal(buffer[0], 1.5, 'the bytes stay after the close');
  },

  async 'more calls than any queue holds all complete'(t, setup) {
    const { region, remote } = await exposeAndOpen(t, setup);
    const before = Buffer.from(region.buffer);
    const [into, from] = [Buffer.alloc(32 * KiB), randomBytes(32 * KiB)];
    const calls = [];
    for (let at = 0; at < into.length; at += 64) {
      calls.push(
        remote.read(into.subarray(at, at + 64), at),
        remote.write(from.subarray(at, at + 64), into.length + at),
      );
    }
    await Promise.all(calls);
    t.ok(into.equals(before.subarray(0, into.length)), 'each read has its own bytes');
    t.ok(from.equals(region.buffer.subarray(into.length)), 'each write is in its own place');
  },

  async 'a write that has resolved is seen by another peer, and by an owner that is told of it'(t, setup) {
    const { owner, peer, region, remote } = await exposeAndOpen(t, setup, { size: 100_000 });
    const other = await openRegion(peer, region.token);
    const listener = await owner.listen({ host: setup.host });
    listener.on('connection', (connection) => {
      connection.on('error', () => {});
      connection.on('data', ([round]) => connection.write(Buffer.of(Number(isAll(region.buffer, round)))));
    });
    const messages = await peer.connect(listener.addresses());
    messages.on('error', () => {});
    const [bytes, missed] = [Buffer.alloc(region.size), []];
    for (let round = 1; round <= 10; round++) {
      await remote.write(Buffer.alloc(region.size, round), 0);
      messages.write(Buffer.of(round));
      const [[[ownerSawIt]]] = await Promise.all([once(messages, 'data'), other.read(bytes, 0)]);
      if (!ownerSawIt || !isAll(bytes, round)) missed.push(round);
    }
    t.same(missed, []);
  },

  async 'a call that the region does not allow is rejected alone'(t, setup) {
    const { region, remote } = await exposeAndOpen(t, setup, { size: 100, access: 'read' });
    const good = Buffer.alloc(100);
    const outcomes = await Promise.all(
      [
        remote.read(Buffer.alloc(101), 0),
        remote.read(Buffer.alloc(1), 100),
        remote.read(Buffer.alloc(1), -1),
        remote.read(Buffer.alloc(1), 0.5),
        remote.read(Buffer.alloc(1), Number.NaN),
        remote.read(Buffer.alloc(1), '0'),
        remote.read('text', 0),
        remote.write(Buffer.alloc(1), 0),
        remote.read(good, 0),
      ].map(failureOf),
    );
    t.same(
      outcomes.map((error) => error?.code),
      [...Array(5).fill('ERR_OUT_OF_RANGE'), 'ERR_INVALID_ARG_TYPE', 'ERR_INVALID_ARG_TYPE', 'EACCES', undefined],
    );
    t.ok(good.equals(region.buffer));
  },

  async 'a peer that skips the checks loses its connection, and reaches nothing'(t, setup) {
    const { peer, region, remote } = await exposeAndOpen(t, setup, { size: 100, access: 'read' });
    const before = Buffer.from(region.buffer);
    for (const [what, isWrite, position] of [
      ['a write to a read-only region', true, 0],
      ['a read across the end', false, 95],
      ['a read past the end, within its page', false, 200],
    ]) {
      const { call } = await uncheckedPeer(peer, region.token);
      const bytes = Buffer.alloc(10, 7);
      t.equal(await call(false, Buffer.alloc(10), 0), undefined, 'what is allowed works');
      t.match(await call(isWrite, bytes, position), { code: 'ECONNRESET' }, what);
      t.ok(isAll(bytes, 7) && region.buffer.equals(before), 'no byte moved');
    }
    await t.resolves(remote.read(Buffer.alloc(100), 0), 'another peer goes on');
  },

  async 'regions share a listener, and only its own secret opens each'(t, setup) {
    const events = [];
    const note = (event) => events.push(event);
    for (const name of ['connection:open', 'connection:refused', 'connect:error', 'warning']) {
      subscribe(`verbline:${name}`, note);
      t.teardown(() => unsubscribe(`verbline:${name}`, note));
    }
    const { owner, peer, region, remote } = await exposeAndOpen(t, setup);
    const second = await exposeRegion(owner, { size: 5, host: setup.host });
    t.equal(owner.stats().listeners, 1);
    t.has(await openRegion(peer, second.token), { size: 5, access: 'read' });

    const { secret, paths } = decodeToken(region.token);
    const nearly = Buffer.from(secret).fill(secret.at(-1) ^ 1, secret.length - 1);
    const refusal = await failureOf(openRegion(peer, encodeToken({ secret: nearly, paths })));
    t.match(refusal, { code: 'EACCES', message: 'No open region has this token' });
    await second.close();
    t.match(await failureOf(openRegion(peer, second.token)), { code: 'EACCES' }, 'nor does that of a closed region');
    await t.resolves(remote.read(Buffer.alloc(1), 0));

    const shown = inspect([region, remote, refusal, events, owner.stats(), peer.stats()], {
      depth: 6,
      breakLength: Infinity,
    });
    const start = secret.subarray(0, 12);
    const forms = [start.toString('base64url'), start.toString('hex'), inspect(start).slice(8, -1)];
    t.same(
      forms.filter((form) => shown.includes(form)),
      [],
      'no error, event or statistic has the secret',
    );
    await region.close();
    t.equal(owner.stats().listeners, 0, 'the listener goes with the last region');
    t.match(await failureOf(openRegion(peer, region.token)), { code: 'ECONNREFUSED' });
  },

  async 'ms_rma_max_peers bounds the peers of each region'(t, setup) {
    const { owner, peer, region, remote } = await exposeAndOpen(t, setup, { settings: { ms_rma_max_peers: 1 } });
    const refusal = await failureOf(openRegion(peer, region.token));
    t.match(refusal, { code: 'ERR_VERBLINE_CONNECTION_LIMIT', message: /ms_rma_max_peers/ });
    await t.resolves(openRegion(peer, (await exposeRegion(owner, { size: 1, host: setup.host })).token));
    await eventually(() => owner.stats().connections === 2);
    await remote.close();
    await eventually(() => owner.stats().connections === 1);
    await t.resolves(openRegion(peer, region.token), 'a peer that has left makes room');
  },

  async 'after region.close(), no byte changes or is read'(t, setup) {
    const { peer, region, remote } = await exposeAndOpen(t, setup, { size: 128 * KiB });
    const reader = await openRegion(peer, region.token);
    const PRIVATE = 0xee;
    region.buffer.fill(0);
    const targets = Array.from({ length: 4 }, () => allocate(peer, region.size));
    let calls = 0;
    const repeat = async (call) => {
      for (; ; calls++) await call();
    };
    const failures = [
      ...targets.map((target) => repeat(() => reader.read(target, 0))),
      ...targets.map(() => repeat(() => remote.write(Buffer.alloc(region.size, calls % 100), 0))),
    ].map(failureOf);
    await eventually(() => calls > 16);
    await region.close();
    region.buffer.fill(PRIVATE);
    for (const failure of await Promise.all(failures))
      t.match(failure, { code: 'ECONNRESET', message: /closed the region/ });
    t.ok(isAll(region.buffer, PRIVATE), 'nothing was written');
    t.notOk(
      targets.some((target) => target.includes(PRIVATE)),
      'nothing was read',
    );
    t.match(await failureOf(remote.read(Buffer.alloc(1), 0)), { code: 'ECONNRESET' }, 'later calls hear the same');
  },

  async 'an aborted call gives its buffer back, and the others go on'(t, setup) {
    const { peer, region, remote } = await exposeAndOpen(t, setup, { size: 256 * KiB });
    t.match(await failureOf(remote.read(Buffer.alloc(1), 0, { signal: AbortSignal.abort() })), { name: 'AbortError' });
    for (const [kind, make] of Object.entries(bufferKinds(peer))) {
      const [target, source] = [make(region.size), make(region.size)];
      for (const wait of [() => {}, () => new Promise(process.nextTick), nextTurn]) {
        const aborter = new AbortController();
        const { signal } = aborter;
        region.buffer.fill(1);
        const calls = [
          failureOf(remote.read(target, 0, { signal })).finally(() => target.fill(3)),
          failureOf(remote.write(source.fill(2), 0, { signal })).finally(() => source.fill(4)),
        ];
        const waiting = wait();
        if (waiting) await waiting;
        aborter.abort();
        const outcomes = await Promise.all(calls);
        if (!waiting) t.match(outcomes, [{ name: 'AbortError' }, { name: 'AbortError' }]);
        await remote.write(Buffer.of(1), 0);
        t.ok(isAll(target, 3) && !region.buffer.includes(4), `an ${kind} buffer is not touched afterwards`);
      }
    }
  },

  async 'a buffer that is transferred away fails its call alone'(t, setup) {
    const { region, remote } = await exposeAndOpen(t, setup);
    const before = Buffer.from(region.buffer);
    const [target, source] = [new Uint8Array(region.size), new Uint8Array(region.size)];
    const calls = [remote.read(target, 0), remote.write(source, 0), remote.read(Buffer.alloc(1), 0)].map(failureOf);
    const [moved] = structuredClone([target, source], { transfer: [target.buffer, source.buffer] });
    t.same(
      (await Promise.all(calls)).map((error) => error?.code),
      ['ERR_INVALID_STATE', 'ERR_INVALID_STATE', undefined],
    );
    t.ok(isAll(moved, 0) && region.buffer.equals(before));
    // Node either copies an untransferable buffer or throws, by its version.
    await failureOf((async () => structuredClone(region.buffer, { transfer: [region.buffer.buffer] }))());
    t.equal(region.buffer.length, region.size, "the region's own memory cannot be taken away");
  },

  async 'remote.close() lets outstanding calls finish'(t, setup) {
    const { peer, region, remote } = await exposeAndOpen(t, setup);
    const written = remote.write(Buffer.alloc(region.size, 9), 0);
    const closing = remote.close();
    t.match(await failureOf(remote.read(Buffer.alloc(1), 0)), { code: 'ERR_VERBLINE_CLOSED' });
    await Promise.all([written, closing, remote.close()]);
    t.ok(isAll(region.buffer, 9));
    t.equal(peer.stats().connections, 0);
  },

  async 'closing a transport closes its regions, and those that it opened'(t, setup) {
    const { owner, peer, region, remote } = await exposeAndOpen(t, setup);
    const other = await openRegion(await transportFor(t, setup), region.token);
    await peer.close();
    t.match(await failureOf(remote.read(Buffer.alloc(1), 0)), { code: 'ERR_VERBLINE_CLOSED' });
    await owner.close();
    t.match(await failureOf(other.read(Buffer.alloc(1), 0)), { code: 'ECONNRESET' });
    t.match(await failureOf(exposeRegion(owner, { size: 1, host: setup.host })), { code: 'ERR_VERBLINE_CLOSED' });
    await t.resolves(region.close());
  },
};

/** For the set-ups that can hold back traffic. */
const stalledCases = {
  async 'a call has a deadline, and a late answer does not reach its buffer'(t, setup) {
    const { peer, region, remote } = await exposeAndOpen(t, setup, { settings: { ms_rma_timeout: 0.05 } });
    const resume = setup.stall();
    const [first, second] = [Buffer.alloc(100), Buffer.alloc(100)];
    const failures = await Promise.all([remote.read(first, 0), remote.read(second, 0, { timeout: 1 })].map(failureOf));
    t.match(failures, [
      { code: 'ETIMEDOUT', message: /within 50 ms/ },
      { code: 'ETIMEDOUT', message: /within 1 ms/ },
    ]);
    resume();
    await remote.read(Buffer.alloc(1), 0, { timeout: 60_000 });
    t.ok(isAll(first, 0) && isAll(second, 0));

    const [direct, resumeAgain] = [allocate(peer, 64 * KiB), setup.stall()];
    const patient = remote.write(Buffer.of(7), 0, { timeout: 60_000 });
    t.match(await failureOf(remote.read(direct, 0)), { code: 'ETIMEDOUT' });
    // The model spoils what a READ has been posted on.
    direct.fill(0);
    resumeAgain();
    await patient;
    t.ok(isAll(direct, 0), 'nor one from allocate');
    t.equal(region.buffer[0], 7, 'and the other calls go on');
  },
};

/** @param {import('./support.js').Setup} setup @param {typeof cases} [more] */
export function testRegions(t, setup, more = {}, only = /./) {
  for (const [name, run] of Object.entries({ ...cases, ...(setup.stall && stalledCases), ...more })) {
    if (only.test(name)) t.test(`${setup.name}: ${name}`, (t) => run(t, setup));
  }
}
