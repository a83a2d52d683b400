import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { errorCode } from '@verbline/core/util/errors';
import type { Cases, Fixture } from '../fixture.js';
import type { ConformanceOptions } from '../options.js';
import { startPeer } from '../peer-process.js';
import { assertHas, closed, failsWith, nextTurn } from '../streams.js';

function needsHangingDial({ module, stall }: ConformanceOptions): string | undefined {
  return module || stall ? undefined : 'needs a dial that hangs: set the `module` or the `stall` option';
}

/** A port where dials get no answer. */
async function unresponsivePort(fixture: Fixture): Promise<number> {
  if (fixture.options.stall) {
    const listener = await fixture.listen();
    const { port } = listener.address();
    fixture.onCleanUp(fixture.options.stall({ type: fixture.backend.name, host: fixture.host, port }));
    return port;
  }
  const port = await startPeer(fixture, 'frozenListener', { settings: { ms_tcp_listen_backlog: 1 } }).port();
  // A kernel answers for a frozen process until the backlog is full.
  for (let dials = 0; dials < 8; dials++) {
    try {
      fixture.mayFail(await fixture.dial(port, { timeout: 199.5 }));
    } catch (error) {
      if (errorCode(error) === 'ETIMEDOUT') return port;
      throw error;
    }
  }
  return assert.fail('Dials to a frozen process go on succeeding: set the `stall` option');
}

export const diallingCases: Cases = {
  async 'a closed port is ECONNREFUSED, time after time'(fixture) {
    const listener = await fixture.listen();
    const { port } = listener.address();
    await listener.close();
    const count = fixture.scaled(20, 3);
    for (let i = 0; i < count; i++) {
      const error = await failsWith(fixture.dial(port), 'ECONNREFUSED');
      assertHas(error, { syscall: 'connect', address: fixture.host, port });
    }
    assert.equal(fixture.far.stats().failedDials, count);
    await fixture.echoOnce();
  },

  async 'a signal that is already aborted'(fixture) {
    const { port } = (await fixture.listen()).address();
    const error = await failsWith(fixture.dial(port, { signal: AbortSignal.abort('no need') }), 'ABORT_ERR');
    assert.deepEqual([error.name, error.cause], ['AbortError', 'no need']);
  },

  async 'a signal has no effect once connected'(fixture) {
    const controller = new AbortController();
    const { client, server } = await fixture.pair({ signal: controller.signal });
    assert.equal(getEventListeners(controller.signal, 'abort').length, 0);
    controller.abort();
    client.write('still here');
    assert.equal(String(await new Promise((resolve) => server.once('data', resolve))), 'still here');
  },

  async 'abort at any moment leaves nothing open at either end'(fixture) {
    const listener = await fixture.listen();
    const accepted: Promise<void>[] = [];
    listener.on('connection', (server) => {
      fixture.mayFail(fixture.watch(server, 'server'));
      accepted.push(closed(server.resume()));
    });
    for (let turns = 0; turns < fixture.scaled(30, 10); turns++) {
      const controller = new AbortController();
      const outcome = fixture.dial(listener.address().port, { signal: controller.signal }).then(
        (client) => closed(client.destroy()),
        (error) => assert.equal(error.name, 'AbortError', error),
      );
      for (let turn = 0; turn < turns; turn++) await nextTurn();
      controller.abort();
      await outcome;
    }
    await fixture.echoOnce();
    await Promise.all(accepted);
  },

  'a dial that hangs ends at its timeout, its abort, or the close of its transport': {
    skip: needsHangingDial,
    async test(fixture) {
      const port = await unresponsivePort(fixture);
      const controller = new AbortController();
      const [longTimeout, shortTimeout] = [
        await fixture.open(),
        await fixture.open({ ms_connection_ready_timeout: 0.1 }),
      ];
      const aborted = failsWith(fixture.dial(port, { signal: controller.signal, timeout: 60_000 }), 'ABORT_ERR');
      const dropped = failsWith(fixture.dial(port, { timeout: 60_000 }, longTimeout), 'ERR_VERBLINE_CLOSED');
      const timeOut = async (): Promise<void> => {
        await failsWith(fixture.dial(port, { timeout: 100 }), 'ETIMEDOUT');
        await failsWith(fixture.dial(port, {}, shortTimeout), 'ETIMEDOUT');
        controller.abort();
        await longTimeout.close();
      };
      await Promise.all([aborted, dropped, timeOut()]);
    },
  },

  async 'many dials at once'(fixture) {
    const port = await fixture.echoServer();
    await Promise.all(Array.from({ length: fixture.scaled(100, 12) }, () => fixture.echoOnce(port)));
  },

  async 'a transport dials itself'(fixture) {
    await fixture.echoOnce(await fixture.echoServer(), 100_000, fixture.near);
  },

  async "a listener's addresses can be dialled as they are"(fixture) {
    const listener = await fixture.listen();
    const { port } = listener.address();
    assert.deepEqual(listener.addresses(), [{ type: fixture.backend.name, host: fixture.host, port }]);
    const [server, client] = await Promise.all([fixture.accept(listener), fixture.far.connect(listener.addresses())]);
    assert.equal(server.remotePort, fixture.watch(client, 'client').localPort);
    await failsWith(
      fixture.far.connect([{ type: 'async+other', host: fixture.host, port }]),
      'ERR_VERBLINE_TYPE_MISMATCH',
    );
  },

  async 'localAddress is used'(fixture) {
    const { client, server } = await fixture.pair({ localAddress: fixture.host });
    assert.deepEqual([client.localAddress, server.remoteAddress], [fixture.host, fixture.host]);
  },

  async 'bad arguments reject, and name the option'(fixture) {
    await assert.rejects(fixture.dial(65536), { name: 'RangeError', message: /port/ });
    await assert.rejects(fixture.dial(1, { timeout: -1 }), { name: 'RangeError', message: /timeout/ });
    await assert.rejects(fixture.listen({ host: 1 as never }), { name: 'TypeError', message: /host/ });
  },
};
