// Fuzzes the handshake: its parser alone, then whole set-ups by rdma-cm and over TCP.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import fc from 'fast-check';
import t from 'tap';
import { encodeRefusal, Refusal, recordLength } from '../../packages/verbs/dist/index.js';
import { decodeRecord, encodeRecord } from '../model/handshake.js';
import { CM_PROFILES, holds, KIB, MIB, Simulation } from './simulation.js';

const PARSER_CODES = /^(EPROTO|EPROTONOSUPPORT|ERR_VERBLINE_TYPE_MISMATCH)$/;
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

const limits = {
  depth: 64,
  baseSlots: 4,
  baseSlotBytes: 768,
  slotBytes: 64 * KIB,
  reads: 4,
  advertisements: 4,
  readBytes: MIB,
  mtu: 1024,
};
const address = { qpNumber: 5, psn: 7, lid: 1, link: 'InfiniBand', gid: Buffer.alloc(16, 0xfe) };

const byte = fc.oneof(fc.constantFrom(0, 1, 2, 3, 12, 31, 32, 255), fc.nat(255));
const mangling = (room) =>
  fc.record({
    changes: fc.array(fc.tuple(fc.nat(room - 1), byte), { maxLength: 4 }),
    length: fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: fc.nat(room) }),
  });

function mangle(record, { changes, length = record.length }) {
  const bytes = Buffer.concat([record], length);
  for (const [at, value] of changes) bytes[at] = value;
  return bytes;
}

const records = fc.oneof(
  fc.uint8Array({ maxLength: 300 }).map((bytes) => Buffer.from(bytes)),
  fc.uint8Array({ maxLength: 300 }).map((bytes) => Buffer.concat([Buffer.from('VBLN'), bytes])),
  fc.string({ unit: 'binary', maxLength: 200 }).map((reason) => encodeRefusal(`\x1b[2J${reason}`)),
  ...['request', 'accept'].map((kind) => {
    return { weight: 3, arbitrary: mangling(60).map((how) => mangle(encodeRecord(kind, { limits, address }), how)) };
  }),
);

t.setTimeout(0);

t.test('a handshake survives encoding', async (t) => {
  t.same(decodeRecord('accept', encodeRecord('accept', { limits, address }), true), { limits, address });
});

t.test('any bytes give workable limits, or a printable error of a known kind', (t) =>
  holds(
    t,
    3000,
    fc.tuple(records, fc.boolean(), fc.constantFrom('request', 'accept')),
    async ([bytes, withAddress, kind]) => {
      let record;
      try {
        assert.ok((recordLength(bytes) ?? 0) <= 255);
        record = decodeRecord(kind, bytes, withAddress);
      } catch (error) {
        if (!(error instanceof Refusal && kind === 'accept')) assert.match(String(error.code), PARSER_CODES, error);
        assert.doesNotMatch(error.message, UNPRINTABLE);
        return;
      }
      const { depth, baseSlots, baseSlotBytes, slotBytes, reads, advertisements } = record.limits;
      assert.ok(
        depth >= baseSlots &&
          baseSlots > 2 &&
          baseSlotBytes > 24 &&
          slotBytes > baseSlotBytes &&
          reads &&
          advertisements,
      );
    },
  ),
);

/** Traffic that touches every limit that a handshake can set. */
function exercise(connection) {
  connection.on('error', () => {}).resume();
  for (const length of [10, 20 * KIB, 70 * KIB]) connection.write(Buffer.alloc(length));
}

const cmCases = fc.record({
  profile: fc.constantFrom(...CM_PROFILES),
  seed: fc.noShrink(fc.nat()),
  faultyDials: fc.boolean(),
  // The second turns a handshake into a refusal.
  how: fc.oneof({ weight: 9, arbitrary: mangling(24) }, { weight: 1, arbitrary: fc.constant({ changes: [[6, 3]] }) }),
});

t.test('by rdma-cm, a mangled handshake at either end costs that connection alone', (t) =>
  holds(t, 80, cmCases, async ({ profile, seed, faultyDials, how }) => {
    const simulation = new Simulation(seed);
    const settings = { ms_async_rdma_zero_copy_threshold: 64 * KIB };
    const [victim, faulty, honest] = await Promise.all([0, 1, 2].map(() => simulation.addNode({ profile, settings })));
    const spared = await simulation.join(honest, victim);
    // Limits that were a lie make either end overstep the other's real ones.
    const isExcused = ({ host, rule, message }) =>
      host === faulty.host || /^(no-receive|receive-too-short)$/.test(rule) || /MTUs differ|peer serves/.test(message);
    faulty.host.tamper = (bytes, what) => (what === 'send' ? bytes : mangle(bytes, how));
    const [dialler, server] = faultyDials ? [faulty, victim] : [victim, faulty];
    const listener = (await server.transport.listen()).on('connection', exercise);
    const explained = (error) => assert.ok(error.hint && error.code !== 'ERR_VERBLINE_DEVICE_FAILED', error);
    await simulation.until(
      dialler.transport.connect(listener.addresses()).then(exercise, explained),
      10_000,
      isExcused,
    );
    for (const end of spared) end.write(100 * KIB);
    await simulation.finish(spared, 0, isExcused);
    for (const end of spared) end.checkComplete();
    for (const device of faulty.host.devices) device.ruin('the test is over');
    await simulation.close(30_000, isExcused);
  }),
);

t.test('over TCP, a listener outlives any bytes, split anywhere, and keeps nothing of them', async (t) => {
  const simulation = new Simulation();
  const options = { profile: 'connectx-ib', settings: { ms_async_rdma_cm: false } };
  const [victim, honest] = [await simulation.addNode(options), await simulation.addNode(options)];
  const listener = (await victim.transport.listen()).on('connection', (connection) => connection.pipe(connection));
  let attempts = 0;
  await holds(t, 100, fc.tuple(records, fc.nat(60)), async ([bytes, split]) => {
    const socket = connect({ host: '127.0.0.1', port: listener.address().port, noDelay: true });
    const closed = new Promise((resolve) => socket.on('error', () => {}).once('close', resolve));
    socket.resume().write(bytes.subarray(0, split), () => setImmediate(() => socket.end(bytes.subarray(split))));
    await closed;
    await simulation.wire.settle();
    assert.deepEqual([victim.host.live().devices, victim.transport.stats().rdma.refused], [0, ++attempts]);
  });
  const connection = await honest.transport.connect(listener.addresses());
  t.equal(String(await once(connection.end('still serving'), 'data')), 'still serving');
  await once(connection, 'close');
  await Promise.all([victim.transport.close(), honest.transport.close()]);
  await simulation.close();
});
