import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { errorCode } from '@verbline/core/util/errors';
import { type Cases, type Fixture, listening } from '../fixture.js';
import { startPeer } from '../peer-process.js';
import { assertHas, closed, failsWith, nextTurn } from '../streams.js';

/** A port where dials get no answer. */
async function unresponsivePort(fixture: Fixture): Promise<number> {
  if (fixture.options.stall) {
    const { port } = (await fixture.listen()).address();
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
  'a closed port is ECONNREFUSED, time after time': listening(async (listener, fixture) => {
    const { port } = listener.address();
    await listener.close();
    const count = fixture.scaled(20, 3);
    for (let i = 0; i < count; i++) {
      const error = await failsWith(fixture.dial(port), 'ECONNREFUSED');
      assertHas(error, { syscall: 'connect', address: fixture.host, port });
    }
    assert.equal(fixture.far.stats().failedDials, count);
    await fixture.echoOnce();
  }),

  'a signal that is already aborted': listening(async (listener, fixture) => {
    const error = await failsWith(fixture.dial(listener, { signal: AbortSignal.abort('no need') }), 'ABORT_ERR');
    assert.deepEqual([error.name, error.cause], ['AbortError', 'no need']);
  }),

  async 'a signal has no effect once connected'(fixture) {
    const controller = new AbortController();
    const { client, server } = await fixture.pair({ signal: controller.signal });
    assert.equal(getEventListeners(controller.signal, 'abort').length, 0);
    controller.abort();
    client.write('still here');
    assert.equal(String(await new Promise((resolve) => server.once('data', resolve))), 'still here');
  },

  'abort at any moment leaves nothing open at either end': listening(async (listener, fixture) => {
    const accepted: Promise<void>[] = [];
    listener.on('connection', (server) => {
      fixture.mayFail(fixture.watch(server, 'server'));
      accepted.push(closed(server.resume()));
    });
    for (let turns = 0; turns < fixture.scaled(30, 10); turns++) {
      const controller = new AbortController();
      const outcome = fixture.dial(listener, { signal: controller.signal }).then(
        (client) => closed(client.destroy()),
        (error) => assert.equal(error.name, 'AbortError', error),
      );
      for (let turn = 0; turn < turns; turn++) await nextTurn();
      controller.abort();
      await outcome;
    }
    await fixture.echoOnce();
    await Promise.all(accepted);
  }),

  async 'many dials at once'(fixture) {
    const port = await fixture.echoServer();
    await Promise.all(Array.from({ length: fixture.scaled(100, 12) }, () => fixture.echoOnce(port)));
  },

  async 'a transport dials itself'(fixture) {
    await fixture.echoOnce(await fixture.echoServer(), 100_000, fixture.near);
  },

  "a listener's addresses can be dialled as they are": listening(async (listener, fixture) => {
    const { port } = listener.address();
    assert.deepEqual(listener.addresses(), [{ type: fixture.backend.name, host: fixture.host, port }]);
    const [server, client] = await Promise.all([fixture.accept(listener), fixture.far.connect(listener.addresses())]);
    assert.equal(server.remotePort, fixture.watch(client, 'client').localPort);
    const foreign = [{ type: 'async+other', host: fixture.host, port }];
    await failsWith(fixture.far.connect(foreign), 'ERR_VERBLINE_TYPE_MISMATCH');
  }),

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

export const hangingDialCases: Cases = {
  async 'a dial that hangs ends at its timeout, its abort, or the close of its transport'(fixture) {
    const port = await unresponsivePort(fixture);
    const controller = new AbortController();
    const longTimeout = await fixture.open();
    const shortTimeout = await fixture.open({ ms_connection_ready_timeout: 0.1 });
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
};
