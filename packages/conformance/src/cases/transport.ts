import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { type Cases, type Fixture, listening } from '../fixture.js';
import { MIB } from '../options.js';
import { pattern } from '../pattern.js';
import { assertHas, checkError, closed, failsWith, PatternReader, writePieces } from '../streams.js';

const DESCRIPTORS = '/proc/self/fd';

/** One lifecycle of two transports, with a clean close, a reset and a refusal in it. */
async function runLifecycle(fixture: Fixture): Promise<number> {
  const [near, far] = [await fixture.open(), await fixture.open()];
  await fixture.echoOnce(await fixture.echoServer(near), 100_000, far);
  const listener = await fixture.listen({}, near);
  const { port } = listener.address();
  const { client, server } = await fixture.connect(listener, {}, far);
  fixture.mayFail(client, server);
  client.write(pattern(MIB));
  await once(server, 'data');
  server.resetAndDestroy();
  await listener.close();
  await failsWith(fixture.dial(port, {}, far), 'ECONNREFUSED');
  await Promise.all([near.close(), far.close()]);
  return far.stats().rdma?.pinnedBytes ?? 0;
}

function countDescriptors(): number {
  return existsSync(DESCRIPTORS) ? readdirSync(DESCRIPTORS).length : 0;
}

export const transportCases: Cases = {
  async 'stats count connections and bytes'(fixture) {
    assert.equal(fixture.near.type, fixture.backend.name);
    const { client, server } = await fixture.pair();
    client.write(pattern(5000));
    await new PatternReader(server).reach(5000);
    const [near, far] = [fixture.near.stats(), fixture.far.stats()];
    assertHas(near, { listeners: 1, connections: 1, accepted: 1, dialled: 0, bytesRead: 5000 });
    assertHas(far, { listeners: 0, connections: 1, accepted: 0, dialled: 1, bytesWritten: 5000 });
    assert.deepEqual(JSON.parse(JSON.stringify(near)).ports, near.ports);
  },

  async 'close flushes its connections'(fixture) {
    const longTimeout = await fixture.open({ ms_close_timeout: 100 });
    const { client, server } = await fixture.pair({}, longTimeout);
    const total = fixture.scaled(10, 2) * MIB;
    client.write(pattern(total));
    await Promise.all([longTimeout.close(), new PatternReader(server).endAt(total)]);
    assert.ok(client.closed);
  },

  async 'close waits for a slow peer for longer than its timeout'(fixture) {
    const patient = await fixture.open({ ms_close_timeout: 1 });
    const { client, server } = await fixture.pair({}, patient);
    const total = writePieces(client, Array(16).fill(MIB));
    const reader = new PatternReader(server);
    // The pauses are the slowness under test. Together they outlast the timeout.
    const readSlowly = async (): Promise<void> => {
      for (let step = 1; step <= 4; step++) {
        await reader.reach(step * 2.5 * MIB);
        server.pause();
        await delay(300);
        server.resume();
      }
      await reader.endAt(total);
    };
    await Promise.all([patient.close(), readSlowly()]);
  },

  async 'close gives up aloud on a peer that does not read'(fixture) {
    for (const isHeard of [true, false]) {
      const impatient = await fixture.open({ ms_close_timeout: 0.05 });
      const { client, server } = await fixture.pair({}, impatient);
      fixture.mayFail(client, server);
      if (!isHeard) client.removeAllListeners('error');
      client.write(pattern(fixture.scaled(32, 12) * MIB));
      await (isHeard ? impatient.close() : failsWith(impatient.close(), 'ETIMEDOUT'));
      checkError(client.errored, 'ETIMEDOUT');
      await new PatternReader(server).closed();
      checkError(server.errored, 'ECONNRESET');
    }
  },

  'close closes listeners, may be called twice, and backs asyncDispose': listening(async (listener, fixture) => {
    const { port } = listener.address();
    const { client } = await fixture.connect(listener);
    await Promise.all([once(listener, 'close'), fixture.near.close(), fixture.near.close(), closed(client)]);
    await fixture.near[Symbol.asyncDispose]();
    await failsWith(fixture.dial(port), 'ECONNREFUSED');
    await failsWith(fixture.listen(), 'ERR_VERBLINE_CLOSED');
    await failsWith(fixture.dial(port, {}, fixture.near), 'ERR_VERBLINE_CLOSED');
  }),

  async 'close while a listen is under way'(fixture) {
    await Promise.all([failsWith(fixture.listen(), 'ERR_VERBLINE_CLOSED'), fixture.near.close()]);
  },

  async 'closing one transport spares another'(fixture) {
    const port = await fixture.echoServer();
    const client = await fixture.dial(port);
    const other = await fixture.open();
    await fixture.echoOnce(port, 1000, other);
    await other.close();
    await new PatternReader(client.end(pattern(MIB))).endAt(MIB);
  },

  async 'nothing is left open afterwards'(fixture) {
    // The first lifecycle may load libraries that never close a descriptor.
    const pinned = await runLifecycle(fixture);
    const before = countDescriptors();
    for (let round = 0; round < fixture.scaled(10, 2); round++) {
      assert.ok((await runLifecycle(fixture)) <= pinned, 'Pinned memory grows');
    }
    // The kernel's part of a close has no event, so look until it is done.
    for (let looks = 0; looks < 500 && countDescriptors() > before; looks++) await delay(10);
    assert.ok(countDescriptors() <= before, `Open descriptors grew from ${before} to ${countDescriptors()}`);
  },
};
