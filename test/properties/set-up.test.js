// Fuzzes the handshake: its parser alone, then whole set-ups by rdma-cm and over TCP.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import fc from 'fast-check';
import t from 'tap';
import { decodeAddress, encodeAddress } from '../../packages/rdma/dist/tcp/own-records.js';
import { encodeText, Kind, RefusedError, recordLength } from '../../packages/verbs/dist/protocol/records.js';
import { decodeHandshake, encodeHandshake } from '../../packages/verbs/dist/wire/stream/handshake.js';
import { CM_PROFILES, holds, KIB, Simulation } from './simulation.js';

const PARSER_CODES = /^(EPROTO|EPROTONOSUPPORT|ERR_VERBLINE_TYPE_MISMATCH)$/;
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

const limits = { depth: 64, slotBytes: 64 * KIB, mtu: 1024, probe: { key: 0x0a0b0c0d, address: 0x7f00_1122_3344 } };
const gid = Buffer.alloc(16, 0xfe);
const address = { qpNumber: 5, psn: 7, lid: 1, link: 'InfiniBand', gid, needsGrh: true, hasPartition: false };
const hello = encodeText(Kind.hello, 'async+rdma');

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
  fc.string({ unit: 'binary', maxLength: 200 }).map((reason) => encodeText(Kind.refuse, `\x1b[2J${reason}`)),
  ...[encodeHandshake('request', limits), encodeHandshake('accept', limits), encodeAddress(address)].map((record) => {
    return { weight: 3, arbitrary: mangling(40).map((how) => mangle(record, how)) };
  }),
);

t.setTimeout(0);

t.test('records are as the wire format says, and survive encoding', async (t) => {
  const hex = (text) => text.replaceAll(' ', '');
  const handshake = encodeHandshake('accept', limits);
  t.equal(handshake.toString('hex'), hex('56424c4e 02 00 02 1c  4000 0004 00000100 0d0c0b0a 44332211007f0000'));
  t.equal(encodeAddress(address).toString('hex', 0, 21), hex('56424c4e 02 00 07 24  05000000 07000000 0100 00 01 fe'));
  t.same([decodeHandshake('accept', handshake), decodeAddress(encodeAddress(address))], [limits, address]);
});

t.test('any bytes give workable limits, or a printable error of a known kind', (t) =>
  holds(t, 3000, fc.tuple(records, fc.constantFrom('request', 'accept', 'address')), async ([bytes, kind]) => {
    let record;
    try {
      assert.ok((recordLength(bytes) ?? 0) <= 255);
      record = kind === 'address' ? decodeAddress(bytes) : decodeHandshake(kind, bytes);
    } catch (error) {
      if (!(error instanceof RefusedError)) assert.match(String(error.code), PARSER_CODES, error);
      assert.doesNotMatch(error.message, UNPRINTABLE);
      return;
    }
    assert.ok(kind === 'address' ? record.gid.length === 16 : record.depth >= 4 && record.slotBytes >= 4096);
  }),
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
  how: fc.oneof({ weight: 9, arbitrary: mangling(44) }, { weight: 1, arbitrary: fc.constant({ changes: [[6, 3]] }) }),
});

t.test('by rdma-cm, a mangled handshake at either end costs that connection alone', (t) =>
  holds(t, 80, cmCases, async ({ profile, seed, faultyDials, how }) => {
    const simulation = new Simulation(seed);
    const [victim, faulty, honest] = await Promise.all([0, 1, 2].map(() => simulation.addNode({ profile })));
    const spared = await simulation.join(honest, victim);
    // Limits that were a lie make either end overstep the other's real ones.
    const isExcused = ({ host, rule, message }) =>
      host === faulty.host || /^(no-receive|receive-too-short)$/.test(rule) || /MTUs differ|peer serves/.test(message);
    faulty.host.tamper = (bytes, what) => (what === 'send' ? bytes : mangle(bytes, how));
    const [dialer, server] = faultyDials ? [faulty, victim] : [victim, faulty];
    const listener = (await server.transport.listen()).on('connection', exercise);
    const explained = (error) => assert.ok(error.hint && error.code !== 'ERR_VERBLINE_DEVICE_FAILED', error);
    await simulation.until(dialer.transport.connect(listener.addresses()).then(exercise, explained), 10_000, isExcused);
    for (const end of spared) end.write(100 * KIB);
    await simulation.finish(spared, 0, isExcused);
    for (const end of spared) end.checkComplete();
    for (const device of faulty.host.devices) device.ruin('the test is over');
    await simulation.close(30_000, isExcused);
  }),
);

t.test('over TCP, a listener outlives any bytes, split anywhere, and keeps nothing of them', async (t) => {
  const simulation = new Simulation();
  simulation.wire.usesRealTcp = true;
  const options = { profile: 'connectx-ib', settings: { ms_async_rdma_cm: false } };
  const [victim, honest] = [await simulation.addNode(options), await simulation.addNode(options)];
  const listener = (await victim.transport.listen()).on('connection', (connection) => connection.pipe(connection));
  let attempts = 0;
  await holds(t, 100, fc.tuple(fc.boolean(), records, fc.nat(60)), async ([greets, record, split]) => {
    const bytes = greets ? Buffer.concat([hello, record]) : record;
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

t.test('another version of the wire is refused at once and by name, at either end', async (t) => {
  const simulation = new Simulation();
  simulation.wire.usesRealTcp = true;
  const warnings = [];
  const { transport } = await simulation.addNode({ profile: 'x722', onWarning: (warning) => warnings.push(warning) });
  const other = Buffer.from(hello).fill(9, 4, 5);
  const named = /speaks version 9 of verbline's RDMA wire, and this end version 2/;
  const listener = await transport.listen();
  t.match(String(await once(connect(listener.address().port, '127.0.0.1').end(other), 'data')), named);
  t.match(warnings, [{ code: 'EPROTONOSUPPORT', message: named }]);
  const server = createServer((socket) => socket.on('error', () => {}).write(other)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  await t.rejects(transport.connect({ port: server.address().port }), { code: 'EPROTONOSUPPORT', message: named });
  server.close();
  await transport.close();
});
