// Random programs over the model device. What is read is a prefix of what was written, all of it unless something
// was done to that connection, and every resource comes back.
import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import t from 'tap';
import { CM_PROFILES, DRAIN_MILLISECONDS, holds, KIB, MIB, Simulation } from './simulation.js';

/** Longer than a probe's interval and timeout together, and than a linger. */
const PATIENCE = 30_000;

const oneOf = fc.constantFrom;
const node = fc.record({
  lockLimit: oneOf(Infinity, 8 * MIB, MIB, 512 * KIB),
  lateSendCompletions: fc.boolean(),
  onreadBytes: oneOf(undefined, undefined, 1000, MIB),
  settings: fc.record(
    {
      ms_async_rdma_queue_depth: oneOf(4, 5, 8, 256),
      ms_async_rdma_max_inline: oneOf(0, 8, 24),
      ms_async_rdma_buffer_size: oneOf(4 * KIB, 16 * KIB),
      ms_async_rdma_max_window: oneOf(16 * KIB, 100 * KIB),
      ms_async_rdma_send_buffers: oneOf(1, 3),
      ms_async_rdma_receive_buffers: oneOf(1, 3),
      ms_async_rdma_allowance: oneOf(1, 10_000, 300 * KIB),
      ms_async_rdma_keepalive_interval: oneOf(0.25, 1),
      ms_async_rdma_polling_us: oneOf(0),
    },
    { requiredKeys: [], noNullPrototype: true },
  ),
});

const nearThreshold = fc
  .tuple(oneOf(48, 128, 768, KIB, 4 * KIB, 8 * KIB, 64 * KIB), fc.integer({ min: -9, max: 1 }))
  .map(([size, step]) => size + step);
const size = fc.oneof(
  { weight: 4, arbitrary: fc.nat(100) },
  { weight: 4, arbitrary: nearThreshold },
  { weight: 3, arbitrary: fc.nat(200 * KIB) },
  { weight: 1, arbitrary: oneOf(MIB, MIB + 300 * KIB) },
);

const step = (weight, action, value = fc.constant(0)) => ({
  weight,
  arbitrary: fc.tuple(fc.constant(action), fc.nat(5), value),
});
const harmless = [
  step(12, 'write', size),
  step(5, 'writeAllocated', size),
  step(1, 'cork'),
  step(2, 'uncork'),
  step(2, 'burst', fc.nat(2000)),
  step(2, 'pause'),
  step(2, 'resume'),
  step(1, 'end'),
  step(6, 'turns', fc.nat(12)),
  step(2, 'wait', oneOf(0, 100, 250, 1500)),
  step(1, 'blink', oneOf(0, 1000)),
  step(1, 'starve', oneOf('allocate', 'register')),
  step(2, 'freeze', oneOf(30, 200, 1000)),
];
const closes = [step(2, 'destroy'), step(1, 'reset')];
const faults = [
  step(2, 'failPost', fc.nat(20)),
  step(1, 'outage'),
  step(1, 'disaster', oneOf('kill', 'crash', 'changeCredentials', 'removeDevice')),
];

/** @type {Record<string, (end: import('./simulation.js').End, value: any, simulation: Simulation) => unknown>} */
const actions = {
  write: (end, length) => end.write(length),
  writeAllocated: (end, length) => end.write(length, true),
  cork: (end) => end.connection.writable && end.connection.cork(),
  uncork: (end) => end.connection.uncork(),
  burst: (end, length) => Array.from({ length: 40 }, () => end.write(length)),
  pause: (end) => end.connection.pause(),
  resume: (end) => end.connection.resume(),
  end: (end) => end.connection.writable && end.connection.end(),
  async turns(_, count) {
    for (let turn = 0; turn < count; turn++) await nextTurn();
  },
  wait: (_, milliseconds, { wire }) => wire.advance(milliseconds),
  async blink({ host }, milliseconds, { wire }) {
    if (!host.alive) return;
    const restore = host.cutLink();
    await wire.advance(milliseconds);
    restore();
  },
  async freeze({ host }, milliseconds, { wire }) {
    const thaw = host.freeze();
    await wire.advance(milliseconds);
    thaw();
  },
  starve: ({ host }, call) => host.fail(call, { times: 3 }),
  destroy(end) {
    end.closedBy ??= 'destroy';
    end.connection.destroy();
  },
  reset(end) {
    end.closedBy ??= 'reset';
    if (!end.connection.destroyed) end.connection.resetAndDestroy();
  },
  failPost: ({ host }, after) => host.fail('post', { after }),
  outage: (end, _, simulation) => actions.blink(end, PATIENCE, simulation),
  disaster: ({ host }, what) => host.alive && host[what](),
};

function programs(...steps) {
  return fc.record(
    {
      profile: oneOf(...CM_PROFILES),
      seed: fc.noShrink(fc.nat()),
      nodes: fc.tuple(node, node),
      usesCm: fc.boolean(),
      connections: fc.integer({ min: 1, max: 3 }),
      steps: fc.array(fc.oneof(...steps), { maxLength: 40, size: 'max' }),
    },
    { noNullPrototype: true },
  );
}

async function play({ profile, seed, usesCm, nodes: options, connections, steps }, within) {
  const simulation = new Simulation(seed);
  const nodes = await Promise.all(
    options.map((each) =>
      simulation.addNode({ profile, ...each, settings: { ms_async_rdma_cm: usesCm, ...each.settings } }),
    ),
  );
  const ends = [];
  for (let i = 0; i < connections; i++) {
    const joined = await simulation.join(nodes[i % 2], nodes[1 - (i % 2)]).catch((error) => {
      // Deep queues may leave a small limit no room for a third.
      fc.pre(i < 2 || !/locked-memory limit/.test(error.message));
      throw error;
    });
    ends.push(...joined);
  }
  for (const [action, index, value] of steps) {
    const pending = actions[action](ends[index % ends.length], value, simulation);
    if (pending instanceof Promise) await pending;
  }
  const survivors = ends.filter(({ host }) => host.alive);
  await simulation.finish(survivors, within);
  await simulation.close(within);
  for (const end of survivors) end.checkAlways();
  for (const end of survivors.filter(
    ({ sawEnd, peer }) => sawEnd && peer.host.alive && !peer.closedBy && !peer.error,
  )) {
    assert.equal(end.read, end.peer.written, 'a clean end came before the last byte');
  }
  return ends;
}

t.setTimeout(0);

t.test('with pauses and short memory, everything arrives without a timer having to fire', (t) =>
  holds(t, 60, programs(...harmless), async (program) => {
    for (const end of await play(program, 0)) end.checkComplete();
  }),
);

t.test('destroy and reset concern their own connection, and wait for no deadline', (t) =>
  holds(t, 80, programs(...harmless, ...closes), async (program) => {
    for (const end of await play(program, DRAIN_MILLISECONDS)) {
      const { peer } = end;
      if (end.closedBy) continue;
      if (!peer.closedBy) end.checkComplete();
      else if (end.error) assert.match(end.error.code, /^(ECONNRESET|EPIPE)$/, end.error);
      // An end that writes can fail before it has read everything, as on TCP.
      if (end.written === 0 && (peer.closedBy === 'destroy' || peer.finished)) {
        assert.ok(end.read >= peer.calledBack, `${end.read} of the ${peer.calledBack} bytes called back arrived`);
      }
    }
  }),
);

t.test('after any fault the survivors close within the keepalive bound, with a prefix', (t) =>
  holds(t, 80, programs(...harmless, ...closes, ...faults), async (program) => void (await play(program, PATIENCE))),
);
