import assert from 'node:assert/strict';
import type { Connection } from '@verbline/core';
import type { Cases, Fixture, TestCase } from '../fixture.js';
import { KIB, MIB } from '../options.js';
import { pattern } from '../pattern.js';
import type { Role } from '../peer-main.js';
import { needsProcess, type PeerProcess, startPeer } from '../peer-process.js';
import { checkError, PatternReader } from '../streams.js';

async function dialledBy(fixture: Fixture, role: Role, bytes = 0): Promise<{ peer: PeerProcess; server: Connection }> {
  const listener = await fixture.listen();
  const peer = startPeer(fixture, role, { port: listener.address().port, bytes });
  return { peer, server: await fixture.accept(listener) };
}

async function survivesKill(fixture: Fixture, role: Role, bytes: number): Promise<void> {
  const { peer, server } = await dialledBy(fixture, role, bytes);
  fixture.mayFail(server);
  const reader = new PatternReader(server);
  await reader.reach(bytes);
  await peer.kill();
  await reader.closed();
  // A kernel ends a killed process's TCP streams cleanly. Nothing does that for RDMA, where a cut is always an error.
  if (server.errored) checkError(server.errored, 'ECONNRESET');
  else assert.equal(server.stats().rdma, undefined, 'A killed peer must be ECONNRESET on RDMA, not a clean end');
  await fixture.echoOnce();
}

async function readsAfterExit(fixture: Fixture, role: Role): Promise<void> {
  for (const bytes of [300 * KIB, MIB + 7].slice(0, fixture.scaled(2, 1))) {
    const { peer, server } = await dialledBy(fixture, role, bytes);
    await peer.exitsCleanly();
    await new PatternReader(server).endAt(bytes);
  }
}

const cases: Record<string, TestCase> = {
  'an unused transport lets the process exit': (fixture) => startPeer(fixture, 'idle').exitsCleanly(),

  async 'a listener, and then a connection, keep the process alive until they close'(fixture) {
    const peer = startPeer(fixture, 'echoOnce');
    await fixture.echoOnce(await peer.port(), fixture.scaled(8, 2) * MIB);
    await peer.exitsCleanly();
  },

  async 'unref lets the process exit'(fixture) {
    const { peer, server } = await dialledBy(fixture, 'unref');
    fixture.mayFail(server);
    server.write('go');
    await peer.exitsCleanly();
  },

  // Before `finish`, process.exit() may lose bytes that a kernel would still have sent, so no case asks for those.
  'process.exit() after finish loses nothing': (fixture) => readsAfterExit(fixture, 'exitAtFinish'),

  'a program that destroys after its callback and ends loses nothing': (fixture) =>
    readsAfterExit(fixture, 'destroyAtCallback'),

  'a peer killed while idle is noticed': (fixture) => survivesKill(fixture, 'hold', 10),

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

export const processCases: Cases = Object.fromEntries(
  Object.entries(cases).map(([title, test]) => [title, { skip: needsProcess, test }]),
);
