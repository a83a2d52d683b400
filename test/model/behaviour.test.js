import t from 'tap';
import { dial, joinedByCm, joinedByHand, twoEnds } from './raw-end.js';

const SEEDS = Array.from({ length: 40 }, (_, i) => i);

async function outcomes(play) {
  const seen = new Set();
  for (const seed of SEEDS) seen.add(String(await play(seed)));
  return [...seen].sort();
}

async function crossing(seed, options) {
  const { wire, a, b } = joinedByHand({ seed, ...options });
  for (const end of [a, b]) end.receive(0);
  for (const end of [a, b]) end.send('x');
  await wire.settle();
  return a.poll().join(' ');
}

t.test('send and receive completions come in either order, the same for one seed', async (t) => {
  t.same(await outcomes(crossing), ['0:0 99:0', '99:0 0:0']);
  for (const seed of SEEDS.slice(0, 8)) t.equal(await crossing(seed), await crossing(seed));
  t.same(await outcomes((seed) => crossing(seed, { lateSendCompletions: true })), ['0:0 99:0']);
});

t.test('arming is one-shot, and covers only later entries', async (t) => {
  const { wire, a, b } = joinedByHand();
  const deliver = async () => {
    a.send('x', { flags: 0 });
    await wire.settle();
  };
  b.receive(0, 1, 2);
  await deliver();
  b.device.arm();
  await wire.settle();
  t.same(b.events, []);
  await deliver().then(deliver);
  t.same(b.events, ['completion false']);
});

t.test('a READ outside what is exposed fails both ends', async (t) => {
  const attempts = {
    'a wrong key': (range) => ({ ...range, key: range.key ^ 1 }),
    'past the end': (range) => ({ ...range, address: range.address + 1 }),
    'a released range': (range, { region }) => region.release() ?? range,
    'a pool': (range, { b }) => ({ ...range, key: b.pool.key, address: b.pool.address }),
  };
  for (const [name, aim] of Object.entries(attempts)) {
    const { wire, a, b } = joinedByHand();
    const region = b.open('12345678');
    a.read(a.open('........'), aim({ address: region.address, key: region.key, length: 8 }, { region, b }));
    await wire.settle();
    t.same([a.poll(), b.events], [['77:10'], ['queuePairFailed access violation']], name);
  }
});

t.test('a crashed host is silence, then retries run out and the rest is flushed', async (t) => {
  const { wire, a, b } = joinedByHand();
  a.receive(0);
  b.host.crash();
  await wire.advance(60_000);
  a.read(a.pool, { address: 0, key: 0, length: 0 });
  await wire.advance(500);
  t.same(a.poll(), []);
  await wire.advance(100);
  t.same(a.poll().sort(), ['0:5', '77:12']);
});

t.test('a link that comes back in time loses nothing', async (t) => {
  const { wire, a, b } = joinedByHand();
  const restore = a.host.cutLink();
  b.receive(0);
  a.send('x');
  await wire.advance(400);
  t.same(b.poll(), []);
  restore();
  await wire.advance(60_000);
  t.same([a.poll(), b.poll()], [['99:0'], ['0:0']]);
});

t.test(
  'an iWARP send completes with its bytes still on the way, which only a disconnect is sure to deliver',
  async (t) => {
    const leave = (how) => async (seed) => {
      const { wire, a, b } = await joinedByCm('x722', { seed });
      const restore = a.host.cutLink();
      b.receive(0);
      a.send('x');
      await wire.settle();
      const sent = a.poll();
      how(a);
      await wire.settle();
      restore();
      await wire.settle();
      return `${sent} ${b.poll()} ${b.cmEvents.at(-1).kind}`;
    };
    t.same(await outcomes(leave((a) => a.qp.destroy())), ['99:0 0:0 disconnected', '99:0 0:5 disconnected']);
    t.same(await outcomes(leave((a) => [a.id.disconnect(), a.qp.destroy()])), ['99:0 0:0 disconnected']);
  },
);

t.test('a failed post drops the rest of its chain', async (t) => {
  const { wire, a, b } = joinedByHand();
  b.host.fail('post', { after: 1 });
  b.receive(0, 1, 2);
  b.receive(3);
  for (const _ of [0, 1]) a.send('x');
  await wire.settle();
  t.same([b.events, b.poll()], [['postFailed ENOMEM'], ['0:0', '3:0']]);
});

t.test('pinning counts whole pages, against the ceiling and the limit', async (t) => {
  const { a } = twoEnds('minimal-roce', { lockLimit: 3 * 4096 });
  t.throws(() => a.device.allocate(1, 8191), { code: 'ENOMEM' });
  a.device.allocate(4097, Infinity);
  t.throws(() => a.device.allocate(1, Infinity), { code: 'ENOMEM' });
  t.throws(() => twoEnds('minimal-roce', { lockLimit: 0 }), { code: 'EPERM' });
});

for (const [profile, noListener] of [
  ['x722', -111],
  ['connectx-roce', 8],
]) {
  t.test(`${profile}: no listener, and a killed peer`, async (t) => {
    const alone = twoEnds(profile);
    await dial(alone);
    t.match(alone.a.cmEvents.at(-1), { kind: 'rejected', status: noListener });
    const { wire, a, b } = await joinedByCm(profile);
    t.equal(b.cmEvents[0].data.length, profile === 'x722' ? 2 : 56);
    b.host.kill();
    await wire.settle();
    t.equal(a.cmEvents.at(-1).kind, 'disconnected');
  });

  t.test(`${profile}: new credentials break sends and the CM, and only closing the channel frees a port`, async (t) => {
    const ends = twoEnds(profile);
    const { b } = ends;
    const listener = b.createId();
    const listenAfresh = () =>
      b.host.provider
        .openCm(() => {})
        .createId()
        .listen('127.0.0.1', 9, 1);
    listener.listen('127.0.0.1', 9, 1);
    b.host.changeCredentials();
    await dial(ends);
    b.send('x');
    t.same([b.cmEvents, b.events, b.device.credentialsHold()], [[{ kind: 'EACCES' }], ['postFailed EACCES'], false]);
    listener.destroy();
    t.throws(listenAfresh, { code: 'EADDRINUSE' });
    b.channel.close();
    t.doesNotThrow(listenAfresh);
  });
}

t.test('the virtual clock moves only as far as it is asked', async (t) => {
  const { wire, a } = twoEnds('x722');
  let ticks = 0;
  const third = new Promise((resolve) => a.host.provider.every(100, () => ++ticks === 3 && resolve()));
  await t.rejects(wire.until(third, 250), /Still waiting/);
  await wire.until(third, 1000);
  t.same([ticks, wire.clock.now], [3, 300]);
});

t.test('a SEND may arrive after its sender is destroyed, which is no fault', async (t) => {
  const seen = await outcomes(async (seed) => {
    const { wire, a, b, broken } = joinedByHand({ seed });
    const restore = b.host.cutLink();
    b.receive(0);
    a.send('x');
    await wire.settle();
    a.qp.destroy();
    restore();
    await wire.settle();
    return [...b.poll(), ...broken()];
  });
  t.same(seen, ['', '0:0']);
});
