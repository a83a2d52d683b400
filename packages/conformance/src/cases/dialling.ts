import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import type { ConformanceOptions } from '../options.js';
import { startPeer } from '../peer-process.js';
import type { Cases, Scene } from '../scene.js';
import { closed, codeOf, failsWith, nextTurn } from '../streams.js';

function needsSilence({ module, stall }: ConformanceOptions): string | undefined {
  return module || stall ? undefined : 'needs a dial that hangs: set the `module` or the `stall` option';
}

/** A port where dials get no answer. */
async function silentPort(scene: Scene): Promise<number> {
  if (scene.options.stall) {
    const listener = await scene.listen();
    const { port } = listener.address();
    scene.afterwards(scene.options.stall({ type: scene.backend.name, host: scene.host, port }));
    return port;
  }
  const port = await startPeer(scene, 'frozenListener', { settings: { ms_tcp_listen_backlog: 1 } }).port();
  // A kernel answers for a frozen process until the backlog is full.
  for (let dials = 0; dials < 8; dials++) {
    try {
      scene.mayFail(await scene.dial(port, { timeout: 200 }));
    } catch (error) {
      if (codeOf(error) === 'ETIMEDOUT') return port;
      throw error;
    }
  }
  return assert.fail('Dials to a frozen process go on succeeding: set the `stall` option');
}

export const diallingCases: Cases = {
  async 'a closed port is ECONNREFUSED, time after time'(scene) {
    const listener = await scene.listen();
    const { port } = listener.address();
    await listener.close();
    const count = scene.scaled(20, 3);
    for (let i = 0; i < count; i++) {
      const error = await failsWith(scene.dial(port), 'ECONNREFUSED');
      assert.deepEqual({ ...error }, { ...error, syscall: 'connect', address: scene.host, port });
    }
    assert.equal(scene.far.stats().failedDials, count);
    await scene.echoOnce((await scene.echoServer()).address().port);
  },

  async 'a signal that is already aborted'(scene) {
    const { port } = (await scene.listen()).address();
    const error = await failsWith(scene.dial(port, { signal: AbortSignal.abort('no need') }), 'ABORT_ERR');
    assert.deepEqual([error.name, error.cause], ['AbortError', 'no need']);
  },

  async 'a signal has no effect once connected'(scene) {
    const controller = new AbortController();
    const { client, server } = await scene.join(await scene.listen(), { signal: controller.signal });
    assert.equal(getEventListeners(controller.signal, 'abort').length, 0);
    controller.abort();
    client.write('still here');
    assert.equal(String(await new Promise((resolve) => server.once('data', resolve))), 'still here');
  },

  async 'abort at any moment leaves nothing open at either end'(scene) {
    const listener = await scene.listen();
    const accepted: Promise<void>[] = [];
    listener.on('connection', (server) => {
      scene.mayFail(scene.watch(server, 'server'));
      accepted.push(closed(server.resume()));
    });
    for (let turns = 0; turns < scene.scaled(30, 10); turns++) {
      const controller = new AbortController();
      const outcome = scene.dial(listener.address().port, { signal: controller.signal }).then(
        (client) => closed(client.destroy()),
        (error) => assert.equal(error.name, 'AbortError', error),
      );
      for (let turn = 0; turn < turns; turn++) await nextTurn();
      controller.abort();
      await outcome;
    }
    await scene.echoOnce((await scene.echoServer()).address().port);
    await Promise.all(accepted);
  },

  'a dial that hangs ends at its timeout, its abort, or the close of its transport': {
    skip: needsSilence,
    async play(scene) {
      const port = await silentPort(scene);
      const controller = new AbortController();
      const [patient, hasty] = [await scene.open(), await scene.open({ ms_connection_ready_timeout: 0.1 })];
      const aborted = failsWith(scene.dial(port, { signal: controller.signal, timeout: 60_000 }), 'ABORT_ERR');
      const dropped = failsWith(scene.dial(port, { timeout: 60_000 }, patient), 'ERR_VERBLINE_CLOSED');
      const timeOut = async (): Promise<void> => {
        await failsWith(scene.dial(port, { timeout: 100 }), 'ETIMEDOUT');
        await failsWith(scene.dial(port, {}, hasty), 'ETIMEDOUT');
        controller.abort();
        await patient.close();
      };
      await Promise.all([aborted, dropped, timeOut()]);
    },
  },

  async 'many dials at once'(scene) {
    const { port } = (await scene.echoServer()).address();
    await Promise.all(Array.from({ length: scene.scaled(100, 12) }, () => scene.echoOnce(port)));
  },

  async 'a transport dials itself'(scene) {
    await scene.echoOnce((await scene.echoServer()).address().port, 100_000, scene.near);
  },

  async "a listener's addresses can be dialled as they are"(scene) {
    const listener = await scene.listen();
    const { port } = listener.address();
    assert.deepEqual(listener.addresses(), [{ type: scene.backend.name, host: scene.host, port }]);
    const [server, client] = await Promise.all([scene.accept(listener), scene.far.connect(listener.addresses())]);
    assert.equal(server.remotePort, scene.watch(client, 'client').localPort);
    await failsWith(scene.far.connect([{ type: 'async+other', host: scene.host, port }]), 'ERR_VERBLINE_TYPE_MISMATCH');
  },

  async 'localAddress is used'(scene) {
    const { client, server } = await scene.join(await scene.listen(), { localAddress: scene.host });
    assert.deepEqual([client.localAddress, server.remoteAddress], [scene.host, scene.host]);
  },

  async 'bad arguments reject, and name the option'(scene) {
    await assert.rejects(scene.dial(65536), { name: 'RangeError', message: /port/ });
    await assert.rejects(scene.dial(1, { timeout: -1 }), { name: 'RangeError', message: /timeout/ });
    await assert.rejects(scene.listen({ host: 1 as never }), { name: 'TypeError', message: /host/ });
  },
};
