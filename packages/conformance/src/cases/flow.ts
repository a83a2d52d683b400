import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { Connection } from '@verbline/core';
import { KIB, MIB } from '../options.js';
import { pattern } from '../pattern.js';
import type { Cases, Scene } from '../scene.js';
import { PatternReader, write } from '../streams.js';

// Above what a kernel's TCP buffers or the default allowance take, and far below what the writer has to offer.
const MOST_IN_FLIGHT = 24 * MIB;
const QUIET_ROUND_TRIPS = 30;

async function writeUnread(scene: Scene, piece: number | undefined): Promise<void> {
  const { client, server } = await scene.pair();
  const total = scene.options.allowance ?? 2 * MIB;
  for (let offset = 0; offset < total; offset += piece ?? total) {
    await write(client, pattern(Math.min(piece ?? total, total - offset), offset));
  }
  client.end();
  await new PatternReader(server).endAt(total);
}

/** Writes without end, one piece at a time. */
function flood(connection: Connection, piece: number): { calledBack: number; stop(): Promise<void> } {
  let stopped = false;
  const progress = {
    calledBack: 0,
    async stop() {
      stopped = true;
      await running;
      connection.end();
    },
  };
  const running = (async () => {
    while (!stopped && progress.calledBack <= MOST_IN_FLIGHT) {
      await write(connection, pattern(piece, progress.calledBack));
      progress.calledBack += piece;
    }
  })();
  running.catch(() => {});
  return progress;
}

async function holdsBack(scene: Scene, piece: number): Promise<void> {
  const { client, server } = await scene.pair();
  const neighbour = await scene.dial((await scene.echoServer()).address().port);
  const writer = flood(client, piece);
  // The neighbour's round trips are the clock, so the stall is seen at any speed, and is seen to hold nobody else up.
  for (let quiet = 0, seen = -1; quiet < QUIET_ROUND_TRIPS; quiet++) {
    if (seen !== writer.calledBack) [quiet, seen] = [0, writer.calledBack];
    neighbour.write('.');
    await once(neighbour, 'data');
  }
  assert.ok(writer.calledBack <= MOST_IN_FLIGHT, `${writer.calledBack} bytes were taken while the peer did not read`);
  const reader = new PatternReader(server);
  await writer.stop();
  await reader.endAt(writer.calledBack);
}

export const flowCases: Cases = {
  async 'both ends await a 1 MiB write before they read'(scene) {
    const { client, server } = await scene.pair();
    await Promise.all([write(client, pattern(MIB)), write(server, pattern(MIB, 7))]);
    await Promise.all([new PatternReader(server).reach(MIB), new PatternReader(client, 7).reach(MIB)]);
  },

  'one write of the whole allowance completes while the peer does not read': (scene) => writeUnread(scene, undefined),

  'small writes up to the allowance complete while the peer does not read': (scene) => writeUnread(scene, 10_000),

  'back-pressure bounds small writes, and spares a neighbour': (scene) => holdsBack(scene, 60 * KIB),

  'back-pressure bounds large writes, and spares a neighbour': (scene) => holdsBack(scene, MIB + 100),

  async 'write returns false, and drain follows'(scene) {
    const { client, server } = await scene.pair();
    let total = 0;
    for (let room = true; room; total += 8 * KIB) {
      assert.ok(total <= MOST_IN_FLIGHT, 'write() never returned false');
      room = client.write(pattern(8 * KIB, total));
    }
    await Promise.all([once(client, 'drain'), new PatternReader(server).reach(total)]);
    assert.equal(client.writableLength, 0);
  },

  async 'a direction that is blocked leaves the other free'(scene) {
    const { client, server } = await scene.pair();
    const blocked = scene.scaled(16, 6) * MIB;
    client.write(pattern(blocked));
    await once(server, 'readable');
    server.write(pattern(2 * MIB));
    await new PatternReader(client).reach(2 * MIB);
    await new PatternReader(server).reach(blocked);
  },

  async 'pause holds data back, and resume loses none'(scene) {
    const { client, server } = await scene.pair();
    const total = scene.scaled(8, 1) * MIB;
    const reader = new PatternReader(server);
    server.on('data', () => {
      server.pause();
      setImmediate(() => server.resume());
    });
    for (let offset = 0; offset < total; offset += 32 * KIB) client.write(pattern(32 * KIB, offset));
    client.end();
    await reader.endAt(total);
  },
};
