import t from 'tap';
import { connectedPair, KIB, MIB } from './simulation.js';

/** Counts the bytes that the product's own code copies, by watching Buffer and not by asking the product. */
function watchCopies(t) {
  const total = { bytes: 0 };
  const watch = (owner, name, lengthOf) => {
    const original = owner[name];
    const wasOwn = Object.hasOwn(owner, name);
    owner[name] = function spy(...args) {
      const result = original.apply(this, args);
      const site = {};
      Error.captureStackTrace(site, spy);
      if (/packages\/(core|verbs|rdma|iwarp)\//.test(site.stack.split('\n', 2)[1]))
        total.bytes += lengthOf(result, args);
      return result;
    };
    t.teardown(() => (wasOwn ? Object.assign(owner, { [name]: original }) : delete owner[name]));
  };
  watch(Buffer.prototype, 'copy', (copied) => copied);
  watch(Buffer.prototype, 'set', (_, [source]) => source.length);
  for (const name of ['from', 'concat']) watch(Buffer, name, (result) => result.length);
  return total;
}

async function deliver({ simulation, client, server }, count, length) {
  await simulation.until(client.pour(count, length));
  await simulation.finish([client, server]);
  server.checkComplete();
  await simulation.close();
}

for (const profile of ['x722', 'connectx-roce']) {
  t.test(`${profile}: pipelined small writes share addon calls and doorbells`, async (t) => {
    const writes = 50_000;
    const pair = await connectedPair({ profile });
    await deliver(pair, writes, 64);
    for (const [side, { host }] of Object.entries({ writer: pair.client, reader: pair.server })) {
      const { calls, doorbells, receiveDoorbells } = host.counts;
      const each = { 'addon calls': calls / writes, doorbells: (doorbells + receiveDoorbells) / writes };
      for (const [what, ratio] of Object.entries(each)) t.ok(ratio < 0.1, `${ratio} ${what} a write, at the ${side}`);
    }
  });

  for (const length of [64, 10 * KIB, 5 * MIB + 3]) {
    t.test(`${profile}: writes of ${length} bytes are copied once on each side`, async (t) => {
      const pair = await connectedPair({ profile });
      const copies = watchCopies(t);
      await deliver(pair, Math.min(300, Math.ceil((2 * MIB) / length)), length);
      const { written } = pair.client;
      t.equal(copies.bytes, 2 * written);
      t.match(pair.client.connection.stats().rdma, { copiedBytesOut: written, zeroCopyBytesOut: 0 });
      t.match(pair.server.connection.stats().rdma, { copiedBytesIn: written, zeroCopyBytesIn: 0 });
    });
  }
}
