// Faults from other RDMA transports that only a device with chosen timing can bring about.
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';
import { CM_PROFILES, connectedPair, isLong, KIB } from './simulation.js';

t.setTimeout(0);

for (const profile of ['minimal-roce', 'minimal-iwarp']) {
  t.test(`${profile}: credits are not mistaken for send slots, at depth 4 with late completions`, async (t) => {
    const { simulation, nodes, client, server } = await connectedPair({ profile, lateSendCompletions: true });
    const messages = isLong ? 1_000_000 : 5000;
    const trickle = async (end) => {
      for (let i = 0; i < messages; i++) {
        if (!end.write(1 + (i % 64))) await once(end.connection, 'drain');
        // A turn of its own keeps a message from sharing a SEND with the next.
        if (i % 4 === 0) await nextTurn();
      }
    };
    await simulation.until(Promise.all([trickle(client), trickle(server)]));
    await simulation.finish([client, server]);
    for (const end of [client, server]) end.checkComplete();
    t.ok(nodes[0].host.counts.sends > messages / 100, `${nodes[0].host.counts.sends} SENDs went through 4 slots`);
    await simulation.close();
  });
}

for (const profile of CM_PROFILES) {
  t.test(`${profile}: a failed post leaves no gap, wherever in a chain it comes`, async (t) => {
    let failures = 0;
    const places = isLong ? 300 : 24;
    for (let after = 0; after < places; after++) {
      const { simulation, client, server } = await connectedPair({ profile }, after);
      client.host.fail('post', { after, code: ['ENOMEM', 'EPERM', 'EINVAL'][after % 3] });
      for (const end of [client, server]) for (const length of [10, 30 * KIB, 70 * KIB, 10]) end.write(length);
      await simulation.finish([client, server]);
      for (const end of [client, server]) end.checkAlways();
      if (client.error || server.error) failures++;
      else for (const end of [client, server]) end.checkComplete();
      await simulation.close();
    }
    t.ok(failures > 0, `${failures} of ${places} planted failures ended the connection`);
  });

  t.test(`${profile}: no wake-up is lost, with polling off and no timer to hide it`, async (t) => {
    const { simulation, client, server } = await connectedPair({ profile, settings: { ms_async_rdma_polling_us: 0 } });
    const exchange = async (from, length) => {
      from.write(length);
      while (from.peer.read < from.written) await once(from.peer.connection, 'data');
    };
    const converse = async () => {
      for (let round = 0; round < (isLong ? 20_000 : 400); round++) {
        for (const end of [client, server]) await exchange(end, round % 100 === 0 ? 100 * KIB : 1);
      }
    };
    await t.resolves(simulation.until(converse()));
    await simulation.finish([client, server]);
    await simulation.close();
  });

  t.test(`${profile}: a crashed host is ETIMEDOUT within the keepalive bound, and a quiet one is not`, async (t) => {
    const { simulation, client, server } = await connectedPair({ profile });
    await simulation.wire.advance(60_000);
    t.equal(client.connection.readyState, 'open');
    server.host.crash();
    await simulation.until(client.closed, 20_500);
    t.equal(client.error.code, 'ETIMEDOUT');
    await simulation.close();
  });

  t.test(`${profile}: so is an idle path on which only TCP passes`, async (t) => {
    const { simulation, client, server } = await connectedPair({ profile });
    server.host.cutLink({ sparesTcp: true });
    await simulation.until(client.closed, 20_500);
    t.match(client.error.code, /ETIMEDOUT|ECONNRESET/);
    await simulation.close(3000);
  });

  t.test(`${profile}: a killed peer ends its stream at once, after all that was called back`, async (t) => {
    const { simulation, client, server } = await connectedPair({ profile });
    for (let count = 0; count < 32; count++) server.write(64 * KIB);
    while (server.calledBack === 0) await once(client.connection, 'data');
    server.host.kill();
    await simulation.until(once(client.connection, 'end'));
    t.ok(client.read >= server.calledBack && client.read < server.written, `${client.read} bytes came`);
    client.checkAlways();
    await simulation.close();
  });

  t.test(`${profile}: a window that grew is given back when the connection idles`, async (t) => {
    const { simulation, client, server } = await connectedPair({ profile });
    const idle = server.host.pinnedBytes;
    for (let i = 0; i < 20; i++) client.write(60 * KIB);
    await simulation.wire.settle();
    t.ok(server.host.pinnedBytes > idle);
    await simulation.wire.advance(1000);
    t.ok(server.host.pinnedBytes > idle, 'but not in a short pause');
    await simulation.wire.advance(4000);
    t.same([client.host.pinnedBytes, server.host.pinnedBytes], [idle, idle]);
    await simulation.close();
  });
}

t.test('a post that iWARP refuses because the peer has closed is ECONNRESET, not a failed device', async (t) => {
  const { simulation, client } = await connectedPair({ profile: 'x722' });
  client.host.fail('post', { code: 'ENOTCONN' });
  client.write(10);
  await simulation.until(client.closed, 3000);
  t.equal(client.error.code, 'ECONNRESET');
  await simulation.close();
});
