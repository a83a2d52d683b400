import assert from 'node:assert/strict';
import { once } from 'node:events';
import { type Cases, listening } from '../fixture.js';
import { pattern } from '../pattern.js';
import { assertHas, closed, failsWith, PatternReader, write } from '../streams.js';

// From a range kept for documentation, so no host has it. It is only bound, never dialled.
const FOREIGN_ADDRESS = '203.0.113.77';

export const listeningCases: Cases = {
  async 'port 0 takes a free port'(fixture) {
    const [first, second] = [(await fixture.listen()).address(), (await fixture.listen({ port: 0 })).address()];
    assertHas(first, { address: fixture.host, family: fixture.host.includes(':') ? 'IPv6' : 'IPv4' });
    assert.ok(first.port > 0 && second.port > 0 && first.port !== second.port);
  },

  async 'an address in use is EADDRINUSE, and its listener carries on'(fixture) {
    const port = await fixture.echoServer();
    await failsWith(fixture.listen({ port }), 'EADDRINUSE');
    await failsWith(fixture.listen({ port }, fixture.far), 'EADDRINUSE');
    await fixture.echoOnce(port);
  },

  async "another host's address is EADDRNOTAVAIL"(fixture) {
    await failsWith(fixture.listen({ host: FOREIGN_ADDRESS }), 'EADDRNOTAVAIL');
  },

  'the port is free once close has resolved': listening(async (first, fixture) => {
    const { port } = first.address();
    await first.close();
    await fixture.connect(await fixture.listen({ port }));
  }),

  'close leaves accepted connections open, and refuses new ones': listening(async (listener, fixture) => {
    const { port } = listener.address();
    const { client, server } = await fixture.connect(listener);
    await listener.close();
    await failsWith(fixture.dial(port), 'ECONNREFUSED');
    client.write(pattern(100_000));
    server.write(pattern(100_000));
    await Promise.all([new PatternReader(server).reach(100_000), new PatternReader(client).reach(100_000)]);
  }),

  'close may be called twice, backs asyncDispose, and emits close once': listening(async (listener, fixture) => {
    let closes = 0;
    listener.on('close', () => closes++);
    await Promise.all([once(listener, 'close'), listener.close(), listener.close()]);
    await listener[Symbol.asyncDispose]();
    assert.deepEqual([closes, fixture.near.stats().listeners], [1, 0]);
  }),

  'a connection waits for the first handler, with its data': listening(async (listener, fixture) => {
    const client = await fixture.dial(listener);
    await write(client, pattern(5000));
    await once(client.end(), 'finish');
    await new PatternReader(await fixture.accept(listener)).endAt(5000);
  }),

  'a connection that nobody took is closed with its listener': listening(async (listener, fixture) => {
    const client = await fixture.dial(listener);
    fixture.mayFail(client);
    await Promise.all([listener.close(), closed(client.resume())]);
  }),

  'an error that nobody hears is thrown': listening(async (listener) => {
    assert.throws(() => listener.emit('error', new Error('unheard')), /unheard/);
  }),
};
