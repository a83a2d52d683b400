import assert from 'node:assert/strict';
import { once } from 'node:events';
import { type Cases, type Fixture, paired } from '../fixture.js';
import { KIB, MIB } from '../options.js';
import { pattern } from '../pattern.js';
import { PatternReader, write } from '../streams.js';

// Above what a kernel's TCP buffers or the default allowance take, and far below what the writer has to offer.
const MOST_IN_FLIGHT = 24 * MIB;
const QUIET_ROUND_TRIPS = 30;

async function writeUnread(fixture: Fixture, piece = Infinity): Promise<void> {
  const { client, server } = await fixture.pair();
  const total = fixture.options.allowance ?? 2 * MIB;
  for (let offset = 0; offset < total; offset += piece) {
    await write(client, pattern(Math.min(piece, total - offset), offset));
  }
  client.end();
  await new PatternReader(server).endAt(total);
}

async function checkBackPressure(fixture: Fixture, piece: number): Promise<void> {
  const { client, server } = await fixture.pair();
  const neighbour = await fixture.dial(await fixture.echoServer());
  let [calledBack, stopped] = [0, false];
  const flood = async (): Promise<void> => {
    for (; !stopped && calledBack <= MOST_IN_FLIGHT; calledBack += piece)
      await write(client, pattern(piece, calledBack));
  };
  const writing = flood().catch(fixture.fail);
  // The neighbour's round trips are the clock, so the stall is seen at any speed, and is seen to hold nobody else up.
  for (let quiet = 0, seen = -1; quiet < QUIET_ROUND_TRIPS; quiet++) {
    if (seen !== calledBack) [quiet, seen] = [0, calledBack];
    neighbour.write('.');
    await once(neighbour, 'data');
  }
  assert.ok(calledBack <= MOST_IN_FLIGHT, `${calledBack} bytes were taken while the peer did not read`);
  const reader = new PatternReader(server);
  stopped = true;
  await writing;
  client.end();
  await reader.endAt(calledBack);
}

export const flowCases: Cases = {
  'both ends await a 1 MiB write before they read': paired(async (client, server) => {
    await Promise.all([write(client, pattern(MIB)), write(server, pattern(MIB, 7))]);
    await Promise.all([new PatternReader(server).reach(MIB), new PatternReader(client, 7).reach(MIB)]);
  }),

  'one write of the whole allowance completes while the peer does not read': (fixture) => writeUnread(fixture),

  'small writes up to the allowance complete while the peer does not read': (fixture) => writeUnread(fixture, 10_000),

  'back-pressure bounds small writes, and spares a neighbour': (fixture) => checkBackPressure(fixture, 60 * KIB),

  'back-pressure bounds large writes, and spares a neighbour': (fixture) => checkBackPressure(fixture, MIB + 100),

  'write returns false, and drain follows': paired(async (client, server) => {
    let total = 0;
    for (let room = true; room; total += 8 * KIB) {
      assert.ok(total <= MOST_IN_FLIGHT, 'write() never returned false');
      room = client.write(pattern(8 * KIB, total));
    }
    await Promise.all([once(client, 'drain'), new PatternReader(server).reach(total)]);
    assert.equal(client.writableLength, 0);
  }),

  'a direction that is blocked leaves the other free': paired(async (client, server, fixture) => {
    const blocked = fixture.scaled(16, 6) * MIB;
    client.write(pattern(blocked));
    await once(server, 'readable');
    server.write(pattern(2 * MIB));
    await new PatternReader(client).reach(2 * MIB);
    await new PatternReader(server).reach(blocked);
  }),

  'pause holds data back, and resume loses none': paired(async (client, server, fixture) => {
    const total = fixture.scaled(8, 1) * MIB;
    const reader = new PatternReader(server);
    server.on('data', () => {
      server.pause();
      setImmediate(() => server.resume());
    });
    for (let offset = 0; offset < total; offset += 32 * KIB) client.write(pattern(32 * KIB, offset));
    client.end();
    await reader.endAt(total);
  }),
};
