import assert from 'node:assert/strict';
import type { Connection } from '@verbline/core';
import { KIB, MIB } from '../options.js';
import { pattern } from '../pattern.js';
import type { Role } from '../peer-main.js';
import { needsProcess, type PeerProcess, startPeer } from '../peer-process.js';
import type { Cases, Scene } from '../scene.js';
import { checkError, PatternReader } from '../streams.js';

async function dialledBy(scene: Scene, role: Role, bytes = 0): Promise<{ peer: PeerProcess; server: Connection }> {
  const listener = await scene.listen();
  const peer = startPeer(scene, role, { port: listener.address().port, bytes });
  return { peer, server: await scene.accept(listener) };
}

async function survivesKill(scene: Scene, role: Role, bytes: number): Promise<void> {
  const { peer, server } = await dialledBy(scene, role, bytes);
  scene.mayFail(server);
  const reader = new PatternReader(server);
  await reader.reach(bytes);
  await peer.kill();
  await reader.closed();
  // A kernel ends a killed process's TCP streams cleanly. Nothing does that for RDMA, where a cut is always an error.
  if (server.errored) checkError(server.errored, 'ECONNRESET');
  else assert.equal(server.stats().rdma, undefined, 'A killed peer must be ECONNRESET on RDMA, not a clean end');
  await scene.echoOnce((await scene.echoServer()).address().port);
}

async function readsAfterExit(scene: Scene, role: Role): Promise<void> {
  for (const bytes of [300 * KIB, MIB + 7].slice(0, scene.scaled(2, 1))) {
    const { peer, server } = await dialledBy(scene, role, bytes);
    await peer.exitsCleanly();
    await new PatternReader(server).endAt(bytes);
  }
}

const plays: Record<string, (scene: Scene) => Promise<void>> = {
  'an unused transport lets the process exit': (scene) => startPeer(scene, 'idle').exitsCleanly(),

  async 'a listener, and then a connection, keep the process alive until they close'(scene) {
    const peer = startPeer(scene, 'echoOnce');
    await scene.echoOnce(await peer.port(), scene.scaled(8, 2) * MIB);
    await peer.exitsCleanly();
  },

  async 'unref lets the process exit'(scene) {
    const { peer, server } = await dialledBy(scene, 'unref');
    scene.mayFail(server);
    server.write('go');
    await peer.exitsCleanly();
  },

  // Before `finish`, process.exit() may lose bytes that a kernel would still have sent, so no case asks for those.
  'process.exit() after finish loses nothing': (scene) => readsAfterExit(scene, 'exitAtFinish'),

  'a program that destroys after its callback and ends loses nothing': (scene) =>
    readsAfterExit(scene, 'destroyAtCallback'),

  'a peer killed while idle is noticed': (scene) => survivesKill(scene, 'hold', 10),

  'a peer killed amid small writes leaves a prefix': (scene) => survivesKill(scene, 'flood', 20 * KIB),

  'a peer killed amid large writes leaves a prefix': (scene) => survivesKill(scene, 'flood', 2 * MIB),

  async 'a frozen peer is left alone, and holds nobody else up'(scene) {
    const { peer, server } = await dialledBy(scene, 'frozenEcho');
    server.write(pattern(1));
    await peer.port();
    server.end(pattern(MIB, 1));
    await scene.echoOnce((await scene.echoServer()).address().port, MIB);
    peer.thaw();
    await new PatternReader(server).endAt(MIB + 1);
    await peer.exitsCleanly();
  },
};

export const processCases: Cases = Object.fromEntries(
  Object.entries(plays).map(([title, play]) => [title, { skip: needsProcess, play }]),
);
