// The faulty peer is our own stack on a model host whose messages are rewritten on their way out. Its victim has a second
// connection, to an honest peer, on the same device and pools.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { Field, Flag, HEADER_BYTES, Type } from '../../packages/verbs/dist/protocol/v1/message.js';
import { POISON } from '../model/region.js';
import { CM_PROFILES, holds, KIB, MIB, Simulation } from './simulation.js';

const PATIENCE = 30_000;
const THRESHOLD = 64 * KIB;
const TRAFFIC = [5, 2000, 40 * KIB, 100 * KIB, 7];

/** Runs traffic on both connections. Checks that the honest one is unharmed, and gives the victim's error. */
async function withFaultyPeer({ profile, seed = 1, paused = false }, lie) {
  const simulation = new Simulation(seed);
  const settings = { ms_async_rdma_zero_copy_threshold: THRESHOLD, ms_async_rdma_allowance: 200 * KIB };
  const [victim, faulty, honest] = await Promise.all([0, 1, 2].map(() => simulation.addNode({ profile, settings })));
  const [[lying, cheated], spared] = [await simulation.join(faulty, victim), await simulation.join(honest, victim)];
  // Credits that were a lie make the victim send where no receive waits, which is the faulty peer's doing.
  const isExcused = ({ host, rule }) => host === faulty.host || rule === 'no-receive' || rule === 'receive-too-short';
  faulty.host.tamper = lie;
  if (paused) cheated.connection.pause();
  for (const length of TRAFFIC) for (const end of [lying, cheated, ...spared]) end.write(length);
  await simulation.finish(spared, 0, isExcused);
  for (const end of spared) end.checkAlways();
  for (const end of spared) end.checkComplete();
  await simulation.wire.advance(5000);
  cheated.connection.resume();
  await simulation.wire.settle();
  const error = cheated.error;
  for (const { connection } of [lying, cheated]) connection.destroy();
  await simulation.close(PATIENCE, isExcused);
  assert.equal(cheated.pendingWrites, 0);
  assert.ok(victim.host.counts.peakPinnedBytes < 16 * MIB, 'the faulty peer made its victim pin memory');
  return error;
}

const set = (fields) => (bytes) => {
  for (const [field, value] of Object.entries(fields)) bytes[Field[field]] = value;
  return bytes;
};
const inAdvertisement = (change) => (bytes) => {
  if (bytes[Field.type] === Type.advertisement) change(bytes.subarray(HEADER_BYTES));
  return bytes;
};

const lies = {
  'more credits than the depth': ['EPROTO', set({ baseCredits: 255 })],
  'credits that it has not posted': ['ECONNRESET|EPROTO', set({ baseCredits: 3, largeCredits: 0 })],
  'a slot of 2 GiB': ['EPROTO', set({ largeCredits: 1, largeSizeLog2: 31, baseCredits: 0 })],
  'a slot of one byte': ['EPROTO', set({ largeCredits: 1, largeSizeLog2: 0, baseCredits: 0 })],
  'an answer to an advertisement that was never made': ['EPROTO', set({ readsCompleted: 9 })],
  'an unknown type': ['EPROTO', set({ type: 200 })],
  'half a header': ['EPROTO', (bytes) => bytes.subarray(0, 4)],
  'an empty message': ['EPROTO', () => Buffer.alloc(0)],
  'a message longer than its slot': ['ECONNRESET', (bytes) => Buffer.concat([bytes], 70_000)],
  'a huge READ advertisement': [
    'EPROTO',
    inAdvertisement((advertisement) => advertisement.writeUInt32LE(2 ** 32 - 1, 12)),
  ],
  'an empty READ advertisement': ['EPROTO', inAdvertisement((advertisement) => advertisement.writeUInt32LE(0, 12))],
  'an advertisement longer than what it exposed': [
    'ECONNRESET',
    inAdvertisement((advertisement) => advertisement.writeUInt32LE(MIB, 12)),
  ],
  'a bad remote key': ['ECONNRESET', inAdvertisement((advertisement) => advertisement.writeUInt32LE(1, 8))],
};

t.setTimeout(0);

for (const profile of ['x722', 'minimal-roce']) {
  for (const [name, [codes, lie]] of Object.entries(lies)) {
    t.test(`${profile}: ${name} fails that connection alone`, async (t) => {
      const error = await withFaultyPeer({ profile }, lie);
      t.match(error, { code: new RegExp(`^(${codes})$`), hint: /./ });
    });
  }

  t.test(`${profile}: a peer that will not stop is cut off near the allowance`, async (t) => {
    const simulation = new Simulation();
    const settings = { ms_async_rdma_allowance: 100 * KIB, ms_async_rdma_max_window: 64 * KIB };
    const [faulty, victim] = [await simulation.addNode({ profile }), await simulation.addNode({ profile, settings })];
    const [lying, cheated] = await simulation.join(faulty, victim);
    // Hiding the flag from an honest stack makes it a peer that ignores it.
    victim.host.tamper = (bytes) => set({ flags: bytes[Field.flags] & ~Flag.full })(bytes);
    cheated.connection.pause();
    for (let i = 0; i < 100; i++) lying.write(50 * KIB);
    await simulation.wire.settle();
    await simulation.finish([lying, cheated]);
    t.equal(cheated.error?.code, 'EPROTO');
    t.ok(cheated.read < 400 * KIB, `${cheated.read} bytes were held`);
    await simulation.close();
  });

  t.test(`${profile}: stale pool contents are never sent, and only a transfer's own bytes are exposed`, async (t) => {
    const [SECRET, PUBLIC] = [0xee, 0x01];
    const simulation = new Simulation();
    const settings = { ms_async_rdma_zero_copy_threshold: THRESHOLD };
    const [victim, curious, honest] = await Promise.all([0, 1, 2].map(() => simulation.addNode({ profile, settings })));
    const [[, toCurious], confidants] = [await simulation.join(curious, victim), await simulation.join(honest, victim)];
    const exposed = () => [...[...victim.host.devices][0].regions.values()].filter(({ kind }) => kind === 'expose');
    const sent = [];
    victim.host.tamper = (bytes, _, to) => {
      if (to === curious.host) sent.push(bytes);
      if (exposed().some((region) => region.bytes.includes(SECRET))) t.fail('more than the write is exposed');
    };
    let written = 0;
    for (const length of [1, 700, 3000, 9000, 60 * KIB, 3, THRESHOLD + 1, 40]) {
      for (const { connection } of confidants) connection.write(Buffer.alloc(63 * KIB, SECRET));
      await simulation.wire.settle();
      const slab = Buffer.alloc(length + 200, SECRET);
      toCurious.connection.write(slab.fill(PUBLIC, 100, 100 + length).subarray(100, 100 + length));
      written += length < THRESHOLD ? length : 0;
      await simulation.wire.settle();
      t.equal(exposed().length, 0, `nothing stays exposed after ${length} bytes`);
    }
    const payloads = (type) =>
      sent.filter((bytes) => bytes[Field.type] === type).map((bytes) => bytes.subarray(HEADER_BYTES));
    t.ok(Buffer.concat(payloads(Type.data)).equals(Buffer.alloc(written, PUBLIC)), 'data holds only what was written');
    t.same(
      payloads(Type.advertisement).map(({ length }) => length),
      [16],
    );
    t.equal(Buffer.concat(payloads(Type.creditUpdate)).length, 0);
    const headers = Buffer.concat(sent.map((bytes) => bytes.subarray(0, HEADER_BYTES)));
    t.notOk(headers.includes(SECRET) || headers.includes(POISON), 'every byte of every header was written afresh');
    await simulation.close();
  });
}

const byte = fc.oneof(fc.nat(8), fc.nat(255));
const mutation = fc.record({
  message: fc.nat(25),
  changes: fc.array(fc.tuple(fc.oneof(fc.nat(HEADER_BYTES - 1), fc.nat(23)), byte), { maxLength: 3 }),
  length: fc.option(fc.oneof(fc.constantFrom(8, 12, 24), fc.nat(1000)), { freq: 2, nil: undefined }),
});
const fuzzing = fc.record({
  profile: fc.constantFrom(...CM_PROFILES),
  seed: fc.noShrink(fc.nat()),
  paused: fc.boolean(),
  mutations: fc.array(mutation, { minLength: 1, maxLength: 4 }),
});

t.test('no mangled control message harms more than its own connection', (t) =>
  holds(t, 80, fuzzing, async ({ mutations, ...options }) => {
    let count = 0;
    const error = await withFaultyPeer(options, (original) => {
      let bytes = original;
      for (const { changes, length = bytes.length } of mutations.filter(({ message }) => message === count)) {
        bytes = Buffer.concat([bytes], length);
        for (const [at, value] of changes) bytes[at] = value;
      }
      count++;
      return bytes;
    });
    // Any other code would be a fault of ours, such as a RangeError, dressed up as the device's.
    if (error) assert.match(error.code, /^(EPROTO|ECONNRESET|EPIPE|ETIMEDOUT)$/, error);
  }),
);
