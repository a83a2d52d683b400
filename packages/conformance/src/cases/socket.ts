import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { type Cases, type Fixture, paired } from '../fixture.js';
import { checkPattern, pattern } from '../pattern.js';
import { assertHas, closed, PatternReader, writePieces } from '../streams.js';

async function checkAddresses(fixture: Fixture, host: string): Promise<void> {
  const family = host.includes(':') ? 'IPv6' : 'IPv4';
  const listener = await fixture.listen({ host });
  const { port } = listener.address();
  const [{ client, server }, other] = [await fixture.connect(listener), await fixture.connect(listener)];
  assert.deepEqual(server.address(), { address: host, family, port });
  assert.deepEqual(client.address(), { address: host, family, port: client.localPort });
  assert.deepEqual([client.remoteAddress, client.remoteFamily, client.remotePort], [host, family, port]);
  assert.deepEqual([server.localAddress, server.localFamily, server.localPort], [host, family, port]);
  assert.deepEqual([server.remoteAddress, server.remoteFamily], [client.localAddress, client.localFamily]);
  assert.equal(server.remotePort, client.localPort);
  assert.ok(client.localPort && client.localPort !== other.client.localPort, 'Each dial has a port of its own');
  client.end(pattern(100));
  await new PatternReader(server).endAt(100);
}

export const socketCases: Cases = {
  'addresses agree between the ends': (fixture) => checkAddresses(fixture, fixture.host),

  'a new connection looks like an open socket': paired(async (client, server, fixture) => {
    for (const end of [client, server]) {
      assert.ok(end instanceof Duplex);
      assertHas(end, { type: fixture.backend.name, readyState: 'open', connecting: false, allowHalfOpen: false });
      assertHas(end, { bytesRead: 0, bytesWritten: 0 });
    }
  }),

  'the setters chain, also after close': paired(async (client) => {
    const chain = () => client.setNoDelay(true).setKeepAlive(true, 1000).setTimeout(0).unref().ref();
    assert.equal(chain(), client);
    await closed(client.destroy());
    assert.equal(chain(), client);
  }),

  'byte counts include what is queued, and outlive the connection': paired(async (client, server, fixture) => {
    const total = writePieces(client, [2_000_000, 10]);
    assert.equal(client.bytesWritten, total);
    client.resume().end();
    await Promise.all([new PatternReader(server).endAt(total), closed(client), closed(server)]);
    assert.deepEqual([client.bytesWritten, client.bytesRead], [total, 0]);
    assert.deepEqual([server.bytesWritten, server.bytesRead], [0, total]);
    assertHas(server.stats(), { type: fixture.backend.name, bytesRead: total, bytesWritten: 0 });
  }),

  'write callbacks come in order, and never at once': paired(async (client, server) => {
    server.resume();
    const order: number[] = [];
    writePieces(client, [1, 0, 100_000, 5, 1_500_000, 5], (index) => order.push(index));
    assert.equal(order.length, 0);
    await once(client.end(), 'finish');
    assert.deepEqual(order, [0, 1, 2, 3, 4, 5]);
  }),

  'setTimeout reports idleness, closes nothing, and starts again with traffic': paired(async (client, server) => {
    let cancelledFired = false;
    server.setTimeout(1, () => (cancelledFired = true)).setTimeout(0);
    await new Promise<void>((resolve) => client.setTimeout(20, resolve));
    client.write(pattern(10));
    await Promise.all([once(client, 'timeout'), new PatternReader(server).reach(10)]);
    server.write(pattern(10));
    await Promise.all([once(client, 'timeout'), new PatternReader(client).reach(10)]);
    assert.deepEqual([client.readyState, cancelledFired], ['open', false]);
  }),

  'node:http runs on it': paired(async (client, server) => {
    createServer((_, response) => response.end(pattern(300_000))).emit('connection', server);
    const [response] = await once(get({ createConnection: () => client as unknown as Socket }), 'response');
    const body = await buffer(response);
    assert.equal(body.length, 300_000);
    checkPattern(body, 0);
    await Promise.all([closed(client), closed(server)]);
  }),
};

export const ipv6Cases: Cases = {
  'addresses agree over IPv6': (fixture) => checkAddresses(fixture, fixture.options.ipv6Host as string),
};
