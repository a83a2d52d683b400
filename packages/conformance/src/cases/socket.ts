import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Cases, Fixture } from '../fixture.js';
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

  'addresses agree over IPv6': {
    skip: ({ ipv6Host }) => (ipv6Host ? undefined : 'needs an IPv6 address: set the `ipv6Host` option'),
    test: (fixture) => checkAddresses(fixture, fixture.options.ipv6Host as string),
  },

  async 'a new connection looks like an open socket'(fixture) {
    const { client, server } = await fixture.pair();
    for (const end of [client, server]) {
      assert.ok(end instanceof Duplex);
      const expected = { type: fixture.backend.name, readyState: 'open', connecting: false, allowHalfOpen: false };
      for (const [name, value] of Object.entries({ ...expected, bytesRead: 0, bytesWritten: 0 })) {
        assert.equal(end[name as keyof typeof end], value, name);
      }
    }
  },

  async 'the setters chain, also after close'(fixture) {
    const { client } = await fixture.pair();
    const chain = () => client.setNoDelay(true).setKeepAlive(true, 1000).setTimeout(0).unref().ref();
    assert.equal(chain(), client);
    await closed(client.destroy());
    assert.equal(chain(), client);
  },

  async 'byte counts include what is queued, and outlive the connection'(fixture) {
    const { client, server } = await fixture.pair();
    const total = writePieces(client, [2_000_000, 10]);
    assert.equal(client.bytesWritten, total);
    client.resume().end();
    await Promise.all([new PatternReader(server).endAt(total), closed(client), closed(server)]);
    assert.deepEqual([client.bytesWritten, client.bytesRead], [total, 0]);
    assert.deepEqual([server.bytesWritten, server.bytesRead], [0, total]);
    assertHas(server.stats(), { type: fixture.backend.name, bytesRead: total, bytesWritten: 0 });
  },

  async 'write callbacks come in order, and never at once'(fixture) {
    const { client, server } = await fixture.pair();
    server.resume();
    const order: number[] = [];
    writePieces(client, [1, 0, 100_000, 5, 1_500_000, 5], (index) => order.push(index));
    assert.equal(order.length, 0);
    await once(client.end(), 'finish');
    assert.deepEqual(order, [0, 1, 2, 3, 4, 5]);
  },

  async 'setTimeout reports idleness, closes nothing, and starts again with traffic'(fixture) {
    const { client, server } = await fixture.pair();
    let cancelledFired = false;
    server.setTimeout(1, () => (cancelledFired = true)).setTimeout(0);
    await new Promise<void>((resolve) => client.setTimeout(20, resolve));
    client.write(pattern(10));
    await Promise.all([once(client, 'timeout'), new PatternReader(server).reach(10)]);
    server.write(pattern(10));
    await Promise.all([once(client, 'timeout'), new PatternReader(client).reach(10)]);
    assert.deepEqual([client.readyState, cancelledFired], ['open', false]);
  },

  async 'node:http runs on it'(fixture) {
    const { client, server } = await fixture.pair();
    createServer((_, response) => response.end(pattern(300_000))).emit('connection', server);
    const [response] = await once(get({ createConnection: () => client as unknown as Socket }), 'response');
    const body = await buffer(response);
    assert.equal(body.length, 300_000);
    checkPattern(body, 0);
    await Promise.all([closed(client), closed(server)]);
  },
};
