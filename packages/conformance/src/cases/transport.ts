import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { MIB } from '../options.js';
import { pattern } from '../pattern.js';
import type { Cases, Scene } from '../scene.js';
import { closed, failsWith, PatternReader } from '../streams.js';

const DESCRIPTORS = '/proc/self/fd';

/** One whole life of two transports, with a clean close, a reset and a refusal in it. */
async function liveOnce(scene: Scene): Promise<number> {
  const [near, far] = [await scene.open(), await scene.open()];
  const echo = await scene.echoServer(near);
  await scene.echoOnce(echo.address().port, 100_000, far);
  const listener = await scene.listen({}, near);
  const { port } = listener.address();
  const { client, server } = await scene.join(listener, {}, far);
  scene.mayFail(client, server);
  client.write(pattern(MIB));
  await once(server, 'data');
  server.resetAndDestroy();
  await listener.close();
  await failsWith(scene.dial(port, {}, far), 'ECONNREFUSED');
  await Promise.all([near.close(), far.close()]);
  return far.stats().rdma?.pinnedBytes ?? 0;
}

function countDescriptors(): number {
  return existsSync(DESCRIPTORS) ? readdirSync(DESCRIPTORS).length : 0;
}

export const transportCases: Cases = {
  async 'stats count connections and bytes'(scene) {
    assert.equal(scene.near.type, scene.backend.name);
    const { client, server } = await scene.pair();
    client.write(pattern(5000));
    await new PatternReader(server).reach(5000);
    const [near, far] = [scene.near.stats(), scene.far.stats()];
    assert.deepEqual(near, { ...near, listeners: 1, connections: 1, accepted: 1, dialled: 0, bytesRead: 5000 });
    assert.deepEqual(far, { ...far, listeners: 0, connections: 1, accepted: 0, dialled: 1, bytesWritten: 5000 });
    assert.deepEqual(JSON.parse(JSON.stringify(near)).ports, near.ports);
  },

  async 'close flushes its connections'(scene) {
    const patient = await scene.open({ ms_close_timeout: 100 });
    const { client, server } = await scene.join(await scene.listen(), {}, patient);
    const total = scene.scaled(10, 2) * MIB;
    client.write(pattern(total));
    await Promise.all([patient.close(), new PatternReader(server).endAt(total)]);
    assert.ok(client.closed);
  },

  async 'close gives up on a peer that does not read'(scene) {
    const hasty = await scene.open({ ms_close_timeout: 0.05 });
    const { client, server } = await scene.join(await scene.listen(), {}, hasty);
    scene.mayFail(client, server);
    client.write(pattern(scene.scaled(32, 12) * MIB));
    await hasty.close();
    assert.ok(client.closed);
    await new PatternReader(server).closed();
  },

  async 'close closes listeners, may be called twice, and backs asyncDispose'(scene) {
    const listener = await scene.listen();
    const { port } = listener.address();
    const { client } = await scene.join(listener);
    await Promise.all([once(listener, 'close'), scene.near.close(), scene.near.close(), closed(client)]);
    await scene.near[Symbol.asyncDispose]();
    await failsWith(scene.dial(port), 'ECONNREFUSED');
    await failsWith(scene.listen(), 'ERR_VERBLINE_CLOSED');
    await failsWith(scene.dial(port, {}, scene.near), 'ERR_VERBLINE_CLOSED');
  },

  async 'close while a listen is under way'(scene) {
    await Promise.all([failsWith(scene.listen(), 'ERR_VERBLINE_CLOSED'), scene.near.close()]);
  },

  async 'closing one transport spares another'(scene) {
    const { port } = (await scene.echoServer()).address();
    const client = await scene.dial(port);
    const other = await scene.open();
    await scene.echoOnce(port, 1000, other);
    await other.close();
    await new PatternReader(client.end(pattern(MIB))).endAt(MIB);
  },

  async 'nothing is left open afterwards'(scene) {
    // The first life may load libraries that keep a descriptor for good.
    const pinned = await liveOnce(scene);
    const before = countDescriptors();
    for (let round = 0; round < scene.scaled(10, 2); round++) {
      assert.ok((await liveOnce(scene)) <= pinned, 'Pinned memory grows');
    }
    // The kernel's part of a close has no event, so look until it is done.
    for (let looks = 0; looks < 500 && countDescriptors() > before; looks++) await delay(10);
    assert.ok(countDescriptors() <= before, `Open descriptors grew from ${before} to ${countDescriptors()}`);
  },
};
