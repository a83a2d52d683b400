// The faulty peer is our own stack on a model host whose messages are rewritten on their way out. Its victim has a second
// connection, to an honest peer, on the same device and pools.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { Field, Flag, HEADER_BYTES } from '../../packages/verbs/dist/wire/stream/message.js';
import { POISON } from '../model/region.js';
import { CM_PROFILES, connectedPair, holds, KIB, MIB, Simulation } from './simulation.js';

const PATIENCE = 30_000;
const TRAFFIC = [5, 2000, 40 * KIB, 100 * KIB, 7];

/** Runs traffic on both connections. Checks that the honest one is unharmed, and gives the victim's error. */
async function withFaultyPeer({ profile, seed = 1, paused = false }, lie) {
  const simulation = new Simulation(seed);
  const settings = { ms_async_rdma_allowance: 200 * KIB };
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

const lies = {
  'more credits than the depth': ['EPROTO', set({ largeCredits: 255, sizeAndBaseCredits: 12 })],
  'credits that it has not posted': ['ECONNRESET|EPROTO', set({ largeCredits: 0, sizeAndBaseCredits: 3 << 5 })],
  'a slot of 2 GiB': ['EPROTO', set({ largeCredits: 1, sizeAndBaseCredits: 31 })],
  'a slot of one byte': ['EPROTO', set({ largeCredits: 1, sizeAndBaseCredits: 0 })],
  'a count of bytes that were never sent': ['EPROTO', (bytes) => bytes.fill(0x7f, Field.received, HEADER_BYTES)],
  'data after its end': ['EPROTO', set({ flags: Flag.end })],
  'half a header': ['EPROTO', (bytes) => bytes.subarray(0, 4)],
  'an empty message': ['EPROTO', () => Buffer.alloc(0)],
  'a message longer than its slot': ['ECONNRESET', (bytes) => Buffer.concat([bytes], 70_000)],
};

/** A record of the kernel socket: kind, offset and length. */
const badRecords = {
  'of an unknown kind': [9, 0, 0],
  'that repeats bytes': [1, 2 ** 32 - 5, 1],
  'that ends with bytes': [2, 0, 1],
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

  for (const [name, [kind, offset, length]] of Object.entries(badRecords)) {
    t.test(`${profile}: a socket record ${name} is EPROTO`, async (t) => {
      const { simulation, client, server } = await connectedPair({ profile });
      const record = Buffer.alloc(10, kind);
      record.writeUInt32LE(offset, 1);
      record.writeUInt32LE(length, 5);
      [...client.host.sockets][0].write(record);
      await simulation.until(server.closed);
      t.same([server.error.code, server.read], ['EPROTO', 0]);
      await simulation.close();
    });
  }

  t.test(
    `${profile}: stale pool contents are never sent, and one meaningless byte is all that is exposed`,
    async (t) => {
      const [SECRET, PUBLIC] = [0xee, 0x01];
      const simulation = new Simulation();
      const [victim, curious, honest] = await Promise.all([0, 1, 2].map(() => simulation.addNode({ profile })));
      const [[, toCurious], confidants] = [
        await simulation.join(curious, victim),
        await simulation.join(honest, victim),
      ];
      const exposed = () => [...[...victim.host.devices][0].regions.values()].filter(({ access }) => access !== 0);
      const [sent, exposures] = [[], new Set()];
      victim.host.tamper = (bytes, _, to) => {
        if (to === curious.host) sent.push(bytes);
        exposures.add(String(exposed().map(({ length }) => length)));
      };
      let written = 0;
      for (const length of [1, 700, 3000, 9000, 60 * KIB, 3, 5 * MIB, 40]) {
        for (const { connection } of confidants) connection.write(Buffer.alloc(63 * KIB, SECRET));
        await simulation.wire.settle();
        const slab = Buffer.alloc(length + 200, SECRET);
        toCurious.connection.write(slab.fill(PUBLIC, 100, 100 + length).subarray(100, 100 + length));
        written += length;
        await simulation.wire.settle();
      }
      t.strictSame([...exposures], ['1']);
      const payloads = Buffer.concat(sent.map((bytes) => bytes.subarray(HEADER_BYTES)));
      t.ok(payloads.equals(Buffer.alloc(written, PUBLIC)), 'data holds only what was written');
      const headers = Buffer.concat(sent.map((bytes) => bytes.subarray(0, HEADER_BYTES)));
      t.notOk(headers.includes(SECRET) || headers.includes(POISON), 'every byte of every header was written afresh');
      await simulation.close();
    },
  );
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
