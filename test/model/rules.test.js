// The model is a judge only if it catches what it claims to, and passes what is lawful.
import t from 'tap';
import { dial, INLINE, joinedByCm, joinedByHand, RawEnd, twoEnds } from './raw-end.js';

const joinings = {
  'InfiniBand by hand': joinedByHand,
  'RoCE by rdma-cm': (options) => joinedByCm('connectx-roce', options),
  iWARP: (options) => joinedByCm('x722', options),
};

const offences = {
  'a send with no receive posted': ['no-receive', ({ a }) => a.send('x')],
  'a send longer than its receive': ['receive-too-short', ({ a, b }) => [b.receive(0), a.send('x'.repeat(101))]],
  'a receive queue overrun': ['queue-overrun', ({ b }) => b.receive(0, 1, 2, 3, 4)],
  'too much inline': ['limits', ({ a }) => a.send('x'.repeat(a.qp.maxInline + 1), { flags: INLINE })],
  'a request past its region': ['bounds', ({ a }) => a.receive(41)],
  'two receives on the same bytes': ['memory-in-use', ({ a }) => a.receive(1, 1)],
  'releasing a pool under a receive': ['memory-in-use', ({ a }) => [a.receive(0), a.pool.release()]],
  'posting released memory': ['use-after-free', ({ a }) => [a.pool.release(), a.receive(0)]],
  'posting to a destroyed queue pair': ['use-after-free', ({ a }) => [a.qp.destroy(), a.send('x')]],
  'polling a closed device': ['use-after-free', ({ a }) => [a.device.close(), a.poll()]],
  'destroying a CQ first': ['destroy-order', ({ a }) => a.cq.destroy()],
  'reusing a send buffer before its completion is polled': [
    'memory-in-use',
    async ({ wire, a, b }) => {
      b.receive(0);
      a.send('one');
      await wire.settle();
      a.pool.bytes.write('two', 2000);
      a.poll();
    },
  ],
  'counting an unsignalled slot as free': [
    'queue-overrun',
    async ({ wire, a, b }) => {
      for (let i = 0; i < 5; i++) {
        b.receive(0);
        a.send('x', { flags: 0 });
        await wire.settle();
        for (const end of [a, b]) end.poll();
      }
    },
  ],
};

async function commit(t, ends, [rule, offend]) {
  await (async () => offend(ends))().catch((error) => t.match(error.code, /^E[A-Z]+$/, 'as an errno'));
  await ends.wire.settle();
  t.same(ends.broken(), [rule]);
}

for (const [joining, join] of Object.entries(joinings)) {
  t.test(`${joining}: lawful traffic passes, and everything comes back`, async (t) => {
    const { wire, a, b, broken } = await join();
    const [source, target] = [b.open('0123456789'), a.open('....')];
    b.receive(0, 1);
    a.send('same', { flags: INLINE });
    a.send('diff', { flags: 0 });
    a.read(target, { address: source.address + 2, key: source.key, length: 4 });
    await wire.settle();
    t.same([a.poll(), b.poll()], [['77:0'], ['0:0', '1:0']]);
    t.same(
      [0, 100].map((at) => b.pool.bytes.toString('latin1', at, at + 4)),
      ['same', 'diff'],
    );
    t.equal(String(target.bytes), '2345');
    t.match(a.host.counts, { submits: 3, doorbells: 3, sends: 2, sentBytes: 8, reads: 1, readBytes: 4 });
    t.match(b.host.live(), { devices: 1, queuePairs: 1, regions: 2 });
    for (const end of [a, b]) for (const owner of [end.device, end.channel]) owner.close();
    t.same(new Set([a, b].flatMap((end) => Object.values(end.host.live()))), new Set([0]));
    t.same(broken(), []);
  });

  for (const [name, offence] of Object.entries(offences)) {
    t.test(`${joining}: catches ${name}`, async (t) => commit(t, await join(), offence));
  }
}

for (const profile of ['x722', 'connectx-roce']) {
  const byCm = {
    'the accepting side sending first': ['acceptor-first', ({ a, b }) => [a.receive(0), b.send('x')]],
    'destroying an id before its queue pair': ['destroy-order', ({ a }) => a.id.destroy()],
    'a call out of order': ['cm-order', ({ a }) => a.id.resolveRoute(1)],
  };
  for (const [name, offence] of Object.entries(byCm)) {
    t.test(`${profile}: catches ${name}`, async (t) => commit(t, await joinedByCm(profile), offence));
  }
}

const inSetUp = {
  'a send before RTS': ['not-ready', ({ a }) => a.send('x')],
  'a send before the peer is ready': ['not-ready', ({ a, b }) => [b.receive(0), a.aimAt(b), a.send('x')]],
  'PSNs that differ': ['attributes', ({ a, b }) => [a.aimAt(b, { sendPsn: 8 }), b.aimAt(a), a.send('x')]],
  'MTUs that differ': ['attributes', ({ a, b }) => [a.aimAt(b, { mtu: 512 }), b.aimAt(a), a.send('x')]],
  'a missing attribute': ['attributes', ({ a }) => a.qp.modify({ state: 'rtr', mtu: 1024 })],
  'a depth beyond the limit': ['limits', ({ a }) => new RawEnd(a.host, { depth: 32769 })],
  'a CQ smaller than its queues': ['cq-too-small', ({ a }) => new RawEnd(a.host, { cqEntries: 7 })],
};
for (const [name, offence] of Object.entries(inSetUp)) {
  t.test(`catches ${name}`, (t) => commit(t, twoEnds('connectx-ib'), offence));
}

t.test('catches destroying an iWARP id whose connect has no answer yet', async (t) => {
  const ends = twoEnds('x722');
  ends.b.createId().listen('127.0.0.1', 9, 1);
  const id = await dial(ends);
  await commit(t, ends, ['blocking', ({ a }) => [a.qp.destroy(), id.destroy()]]);
});

t.test('catches a READ on iWARP into memory with no remote write', async (t) => {
  await commit(t, await joinedByCm('x722'), ['read-target', ({ a, b }) => a.read(a.pool, b.open('123456789'))]);
});

t.test('a CQ overrun ruins the device', async (t) => {
  const { wire, a, b, broken } = joinedByHand({ cqEntries: 1 });
  b.receive(0, 1);
  for (const _ of [0, 1]) a.send('x', { flags: 0 });
  await wire.settle();
  t.equal(broken().at(-1), 'cq-overrun');
  t.same(b.events, ['fatal a completion queue overran']);
});
