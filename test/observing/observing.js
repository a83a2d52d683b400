// stats(), the diagnostics channels and NODE_DEBUG, on any backend.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { createTransport } from 'verbline';
import { node } from '../cli/processes.js';
import { example } from '../examples/examples.js';

const closed = (connection) => new Promise((resolve) => connection.once('close', resolve));

function record(t, ...names) {
  const events = [];
  const hear = (event, channel) => events.push({ ...event, channel: channel.replace('verbline:', '') });
  for (const name of names) subscribe(`verbline:${name}`, hear);
  t.teardown(() => {
    for (const name of names) unsubscribe(`verbline:${name}`, hear);
  });
  return events;
}

export function testObserving(t, { name, type, settings, host, device }) {
  const connectedPair = async (t) => {
    const [server, client] = [await createTransport(type, settings), await createTransport(type, settings)];
    t.teardown(() => Promise.all([server.close(), client.close()]));
    const listener = await server.listen({ host });
    const [dialled, [accepted]] = await Promise.all([
      client.connect(listener.addresses()),
      once(listener, 'connection'),
    ]);
    return { server, client, listener, dialled, accepted };
  };

  t.test(`${name}: stats() counts what happened, and keeps the totals of closed connections`, async (t) => {
    const { server, client, listener, dialled, accepted } = await connectedPair(t);
    const [small, large] = [3 * 100_000, 4 << 20];
    const both = Promise.all([closed(dialled), closed(accepted)]);
    t.has(server.stats(), { type, listeners: 1, connections: 1, accepted: 1, dialled: 0, bytesRead: 0 });
    if (device) {
      t.has(dialled.stats().rdma, { device, port: 1 });
      t.ok(dialled.stats().rdma.windowBytes > 0 && dialled.stats().rdma.pinnedBytes > 0);
      t.ok(client.stats().rdma.pinnedBytes > 0 && client.stats().rdma.pinnedBytes <= client.stats().rdma.pinnedLimit);
      t.match(client.stats().ports, [{ device, port: 1, counters: Object }]);
    }
    const received = buffer(accepted);
    for (const size of [small, large]) await new Promise((resolve) => dialled.write(Buffer.alloc(size), resolve));
    dialled.end().resume();
    await Promise.all([received, both]);

    const total = small + large;
    t.has(dialled.stats(), { type, bytesWritten: total, bytesRead: 0 });
    t.has(server.stats(), { connections: 0, accepted: 1, bytesRead: total, bytesWritten: 0 });
    const addresses = listener.addresses();
    await listener.close();
    await t.rejects(client.connect(addresses), { code: 'ECONNREFUSED' });
    t.has(client.stats(), { connections: 0, dialled: 1, failedDials: 1, fallbacks: 0, bytesWritten: total });
    if (!device) return t.equal(client.stats().rdma, undefined);
    const [sent, got] = [client.stats().rdma, server.stats().rdma];
    t.same([sent.copiedBytesOut + sent.socketBytesOut, got.copiedBytesIn], [total, total]);
    t.ok(sent.creditStalls > 0, 'the small one outran an idle window');
  });

  t.test(`${name}: the channels follow a connection's life`, async (t) => {
    const events = record(t, 'listener:open', 'connection:open', 'connection:close', 'connect:error');
    const { client, listener, dialled, accepted } = await connectedPair(t);
    const [address] = listener.addresses();
    const about = (connection) => events.filter((event) => event.connection === connection);
    accepted.on('error', () => {}).resume();
    await Promise.all([closed(dialled.resetAndDestroy()), closed(accepted), listener.close()]);
    await t.rejects(client.connect(address));
    t.same(events[0], { channel: 'listener:open', ...address });
    t.match(about(dialled), [{ direction: 'dialled' }, { channel: 'connection:close', error: undefined }]);
    t.match(about(accepted), [
      { direction: 'accepted' },
      { channel: 'connection:close', error: { code: 'ECONNRESET' } },
    ]);
    t.match(events.at(-1), { channel: 'connect:error', ...address, error: { code: 'ECONNREFUSED' } });
  });

  t.test(`${name}: it is silent until NODE_DEBUG=verbline`, async (t) => {
    const args = [example('http.js'), type, host];
    t.match(await node(args), { status: 0, stderr: /^$/ });
    const { stderr } = await node(args, { env: { NODE_DEBUG: 'verbline' } });
    for (const words of [`listener:open ${type} ${host}:`, `connection:open dialled ${type}`, 'connection:close']) {
      t.match(stderr, words);
    }
    t.match(stderr, /^(VERBLINE \d+: .*\n)+$/);
  });
}
