import assert from 'node:assert/strict';
import { once } from 'node:events';
import { pattern } from '../pattern.js';
import type { Cases } from '../scene.js';
import { closed, failsWith, PatternReader, write } from '../streams.js';

// From a range kept for documentation, so no host has it. It is only bound, never dialled.
const FOREIGN_ADDRESS = '203.0.113.77';

export const listeningCases: Cases = {
  async 'port 0 takes a free port'(scene) {
    const [first, second] = [(await scene.listen()).address(), (await scene.listen({ port: 0 })).address()];
    assert.deepEqual(first, {
      address: scene.host,
      family: scene.host.includes(':') ? 'IPv6' : 'IPv4',
      port: first.port,
    });
    assert.ok(first.port > 0 && second.port > 0 && first.port !== second.port);
  },

  async 'an address in use is EADDRINUSE, and its listener carries on'(scene) {
    const { port } = (await scene.echoServer()).address();
    await failsWith(scene.listen({ port }), 'EADDRINUSE');
    await failsWith(scene.listen({ port }, scene.far), 'EADDRINUSE');
    await scene.echoOnce(port);
  },

  async "another host's address is EADDRNOTAVAIL"(scene) {
    await failsWith(scene.listen({ host: FOREIGN_ADDRESS }), 'EADDRNOTAVAIL');
  },

  async 'the port is free once close has resolved'(scene) {
    const first = await scene.listen();
    const { port } = first.address();
    await first.close();
    await scene.join(await scene.listen({ port }));
  },

  async 'close leaves accepted connections open, and refuses new ones'(scene) {
    const listener = await scene.listen();
    const { port } = listener.address();
    const { client, server } = await scene.join(listener);
    await listener.close();
    await failsWith(scene.dial(port), 'ECONNREFUSED');
    client.write(pattern(100_000));
    server.write(pattern(100_000));
    await Promise.all([new PatternReader(server).reach(100_000), new PatternReader(client).reach(100_000)]);
  },

  async 'close may be called twice, backs asyncDispose, and emits close once'(scene) {
    const listener = await scene.listen();
    let closes = 0;
    listener.on('close', () => closes++);
    await Promise.all([once(listener, 'close'), listener.close(), listener.close()]);
    await listener[Symbol.asyncDispose]();
    assert.deepEqual([closes, scene.near.stats().listeners], [1, 0]);
  },

  async 'a connection waits for the first handler, with its data'(scene) {
    const listener = await scene.listen();
    const client = await scene.dial(listener.address().port);
    await write(client, pattern(5000));
    await once(client.end(), 'finish');
    await new PatternReader(await scene.accept(listener)).endAt(5000);
  },

  async 'a connection that nobody took is closed with its listener'(scene) {
    const listener = await scene.listen();
    const client = await scene.dial(listener.address().port);
    scene.mayFail(client);
    await Promise.all([listener.close(), closed(client.resume())]);
  },

  async 'an error that nobody hears is thrown'(scene) {
    const listener = await scene.listen();
    assert.throws(() => listener.emit('error', new Error('unheard')), /unheard/);
  },
};
