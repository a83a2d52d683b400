// `onread` has three implementations: Node's own, PipeSocket's, and one over any other connection.
import { once } from 'node:events';
import t from 'tap';
import { allocate } from 'verbline';
import { openBackend } from 'verbline/core';
import { posix } from 'verbline/posix';
import { createMemoryBackend } from 'verbline/testing';
import { checkPattern, pattern } from '../../packages/conformance/dist/pattern.js';
import { modelBackend } from '../model/index.js';

/** Hides a socket behind a plain Duplex, as an outside backend would. */
async function outsideBackend() {
  return (await import('../../examples/unix-backend/backend.js')).unix;
}

const backends = {
  tcp: () => posix,
  memory: createMemoryBackend,
  x722: () => modelBackend('x722'),
  outside: outsideBackend,
};

for (const [name, backend] of Object.entries(backends)) {
  const open = async (t) => {
    const transport = await openBackend(await backend());
    t.teardown(() => transport.close());
    return transport;
  };

  t.test(`${name}: both ends read into their buffers, pause on false, and emit no data`, async (t) => {
    const transport = await open(t);
    const total = 300_000;
    const reader = (size, connectionOf) => {
      const state = { read: 0, isPaused: false, calls: 0, given: undefined };
      const buffer = () => {
        state.given = allocate(transport, size);
        return state.given;
      };
      const callback = (count, bytes) => {
        if (state.isPaused || bytes !== state.given) t.fail('called while paused, or with another buffer');
        checkPattern(bytes.subarray(0, count), state.read);
        state.read += count;
        state.isPaused = ++state.calls % 3 === 0;
        if (!state.isPaused) return true;
        setImmediate(() => {
          state.isPaused = false;
          connectionOf().resume();
        });
        return false;
      };
      return { state, onread: { buffer, callback } };
    };
    let far;
    const onread = (connection) => {
      far = reader(1000, () => connection);
      return far.onread;
    };
    const listener = await transport.listen({ allowHalfOpen: true, onread });
    const near = reader(70_000, () => client);
    const dialling = transport.connect(listener.addresses(), { allowHalfOpen: true, onread: near.onread });
    const accepting = once(listener, 'connection');
    const client = await dialling;
    const [server] = await accepting;
    const ends = [client, server].map((end) => {
      end.on('data', () => t.fail('a data event'));
      return once(end.end(pattern(total, 0)), 'close');
    });
    await Promise.all(ends);
    t.same([near.state.read, far.state.read, client.bytesRead, server.bytesRead], [total, total, total, total]);
  });
}

t.test('bad arguments are refused before anything is dialled', async (t) => {
  const transport = await openBackend(posix);
  const callback = () => {};
  for (const onread of [
    null,
    { buffer: Buffer.alloc(1) },
    { buffer: Buffer.alloc(0), callback },
    { buffer: 'text', callback },
  ]) {
    await t.rejects(transport.connect({ port: 1, onread }), { code: 'ERR_INVALID_ARG_TYPE', message: /onread/ });
  }
  await t.rejects(transport.listen({ onread: { buffer: Buffer.alloc(1), callback } }), {
    message: /a function that gives/,
  });
  t.throws(() => allocate(1024), { code: 'ERR_INVALID_ARG_TYPE', message: /transport/ });
  t.throws(() => allocate(transport, -1), { code: 'ERR_OUT_OF_RANGE' });
});
