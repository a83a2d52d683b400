import type { Connection } from '@verbline/core';
import type { Cases, Fixture } from '../fixture.js';
import { KIB, MIB } from '../options.js';
import { pattern } from '../pattern.js';
import type { Ending, Role } from '../peer-main.js';
import { type PeerProcess, startPeer } from '../peer-process.js';
import { checkError, PatternReader, write } from '../streams.js';

async function dialledBy(fixture: Fixture, role: Role, bytes = 0): Promise<{ peer: PeerProcess; server: Connection }> {
  const listener = await fixture.listen();
  const peer = startPeer(fixture, role, { port: listener.address().port, bytes });
  return { peer, server: await fixture.accept(listener) };
}

/** The peer's process must exit with status 0 after `act`, whatever becomes of the connection. */
async function exitsAfter(fixture: Fixture, role: Role, act: (server: Connection) => void): Promise<void> {
  const { peer, server } = await dialledBy(fixture, role);
  fixture.mayFail(server);
  act(server);
  await peer.exitsCleanly();
}

async function survivesKill(fixture: Fixture, role: Role, bytes: number): Promise<void> {
  const { peer, server } = await dialledBy(fixture, role, bytes);
  // A write that was cut short may show as a reset.
  if (role === 'flood') fixture.mayFail(server);
  const reader = new PatternReader(server);
  await reader.reach(bytes);
  await peer.kill();
  await reader.closed();
  if (!server.readableEnded) checkError(server.errored, 'ECONNRESET');
  await fixture.echoOnce();
}

/** The reader's process does not run until the writer's has gone. */
async function arrivesAfter(fixture: Fixture, ending: Ending): Promise<void> {
  const bytes = 100_000;
  const reader = startPeer(fixture, 'frozenReader', { bytes });
  await startPeer(fixture, 'writeAndLeave', { port: await reader.port(), bytes, ending }).exitsCleanly();
  reader.unblock();
  await reader.exitsCleanly();
}

export const processCases: Cases = {
  'an unused transport lets the process exit': (fixture) => startPeer(fixture, 'idle').exitsCleanly(),

  async 'a listener, and then a connection, keep the process alive until they close'(fixture) {
    const peer = startPeer(fixture, 'echoOnce');
    await fixture.echoOnce(await peer.port(), fixture.scaled(8, 2) * MIB);
    await peer.exitsCleanly();
  },

  'unref lets the process exit': (fixture) => exitsAfter(fixture, 'unref', (server) => server.write('go')),

  async 'a connection that does not read lets the process exit, whether its buffer is full or its peer has ended'(
    fixture,
  ) {
    for (const bytes of [0, MIB]) await exitsAfter(fixture, 'stopReading', (server) => server.end(pattern(bytes)));
  },

  async 'exit does not wait for a dial that was given up'(fixture) {
    await startPeer(fixture, 'abandonDial', { port: await startPeer(fixture, 'frozenListener').port() }).exitsCleanly();
  },

  'a write that was called back reaches a busy peer after destroy()': (fixture) => arrivesAfter(fixture, 'destroy'),
  'the same after process.exit()': (fixture) => arrivesAfter(fixture, 'exit'),
  'the same after an exception': (fixture) => arrivesAfter(fixture, 'exception'),
  'the same after SIGKILL': (fixture) => arrivesAfter(fixture, 'signal'),
  'the same with nothing left to do': (fixture) => arrivesAfter(fixture, 'unref'),
  'finish does not wait for a busy peer': (fixture) => arrivesAfter(fixture, 'finish'),

  async 'a peer that exits with bytes unread is no clean end'(fixture) {
    const { peer, server } = await dialledBy(fixture, 'exitUnread');
    fixture.mayFail(server);
    server.write('read');
    await peer.port();
    await write(server, 'unread');
    peer.unblock();
    await new PatternReader(server).closed();
    checkError(server.errored, 'ECONNRESET');
  },

  'a peer killed while idle ends its stream': (fixture) => survivesKill(fixture, 'hold', 10),

  'a peer killed amid small writes leaves a prefix': (fixture) => survivesKill(fixture, 'flood', 20 * KIB),

  'a peer killed amid large writes leaves a prefix': (fixture) => survivesKill(fixture, 'flood', 2 * MIB),

  async 'a frozen peer is left alone, and holds nobody else up'(fixture) {
    const { peer, server } = await dialledBy(fixture, 'frozenEcho');
    server.write(pattern(1));
    await peer.port();
    server.end(pattern(MIB, 1));
    await fixture.echoOnce(await fixture.echoServer(), MIB);
    peer.unblock();
    await new PatternReader(server).endAt(MIB + 1);
    await peer.exitsCleanly();
  },
};
