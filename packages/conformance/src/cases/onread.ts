import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { Connection, OnRead } from '@verbline/core/api/contract';
import { allocate } from '@verbline/core/transport/allocate';
import { type Cases, type Fixture, paired } from '../fixture.js';
import { KIB, MIB } from '../options.js';
import { checkPattern, pattern } from '../pattern.js';
import { checkError, closed, nextTurn, PatternReader, readAll, writePieces } from '../streams.js';
import { checkReuse, sum } from './transfer.js';

const LENGTHS = [1, 700, 5000, 70 * KIB, MIB + 3, 9, MIB, 300 * KIB];
const TOTAL = sum(LENGTHS);

type OnBytes = (bytes: Buffer, receiver: Connection) => unknown;

/** A pair whose `end` reads through `onread`. The reader would also count `data` events, so it fails if there are any. */
async function pairWithOnRead(fixture: Fixture, end: 'client' | 'server', buffer: OnRead['buffer'], onBytes?: OnBytes) {
  const callback = (count: number, filled: Uint8Array): unknown => {
    const bytes = Buffer.from(filled.buffer, filled.byteOffset, count);
    reader.add(bytes);
    return onBytes?.(bytes, receiver);
  };
  const listener = await fixture.listen(end === 'server' ? { onread: () => ({ buffer, callback }) } : {});
  const { client, server } = await fixture.connect(listener, end === 'client' ? { onread: { buffer, callback } } : {});
  const [receiver, sender] = end === 'client' ? [client, server] : [server, client];
  const reader = new PatternReader(receiver);
  return { sender, receiver, reader };
}

function sendLengths(sender: Connection): void {
  writePieces(sender, LENGTHS);
  sender.end();
}

export const onreadCases: Cases = {
  async 'bytes and the end come through a buffer of any kind, at either end'(fixture) {
    const memory = new Uint8Array(20_000).fill(7);
    for (const [end, buffer] of [
      ['client', memory.subarray(33, 10_000)],
      ['server', Buffer.alloc(64 * KIB)],
      ['client', allocate(fixture.far, 2 * MIB)],
      ['server', allocate(fixture.near, MIB).subarray(5, 200_000)],
    ] as const) {
      const { sender, receiver, reader } = await pairWithOnRead(fixture, end, buffer);
      sendLengths(sender);
      await Promise.all([reader.endAt(TOTAL), closed(receiver)]);
      assert.equal(receiver.bytesRead, TOTAL);
    }
    const outside = [...memory.subarray(0, 33), ...memory.subarray(10_000)];
    assert.deepEqual(new Set(outside), new Set([7]), 'Bytes outside the view were written');
  },

  async 'a function gives each buffer, and a filled one is left alone'(fixture) {
    const kept: Buffer[] = [];
    const next = (): Buffer => Buffer.alloc([100, 50_000, 300 * KIB][kept.length % 3] as number);
    const { sender, reader } = await pairWithOnRead(fixture, 'server', next, (bytes) => kept.push(bytes));
    sendLengths(sender);
    await reader.endAt(TOTAL);
    checkPattern(Buffer.concat(kept), 0);
  },

  async 'connections may share one buffer'(fixture) {
    const shared = allocate(fixture.near, MIB);
    const pairs = [await pairWithOnRead(fixture, 'server', shared), await pairWithOnRead(fixture, 'server', shared)];
    for (const { sender } of pairs) sendLengths(sender);
    await Promise.all(pairs.map(({ reader }) => reader.endAt(TOTAL)));
  },

  async 'returning false pauses, and leaves the buffer alone until resume'(fixture) {
    let pausedAt: Buffer | undefined;
    const pause: OnBytes = (bytes, receiver) => {
      if (pausedAt) fixture.fail(new Error('The callback ran while the connection was paused'));
      pausedAt = Buffer.from(bytes);
      setImmediate(() => {
        if (!pausedAt?.equals(bytes)) fixture.fail(new Error('The buffer changed while the connection was paused'));
        pausedAt = undefined;
        receiver.resume();
      });
      return false;
    };
    const { sender, reader } = await pairWithOnRead(fixture, 'client', allocate(fixture.far, 100 * KIB), pause);
    sendLengths(sender);
    await reader.endAt(TOTAL);
  },

  async 'after destroy within the callback, nothing more is written to the buffer'(fixture) {
    const buffer = allocate(fixture.near, 256 * KIB);
    let calls = 0;
    const { sender, receiver } = await pairWithOnRead(fixture, 'server', buffer, (_, connection) => {
      calls++;
      connection.destroy();
      buffer.fill(0);
    });
    fixture.mayFail(sender);
    sendLengths(sender.resume());
    await Promise.all([closed(sender), closed(receiver)]).then(nextTurn);
    assert.deepEqual([calls, buffer.equals(Buffer.alloc(buffer.length))], [1, true]);
  },

  async 'a reset is ECONNRESET'(fixture) {
    const { sender, receiver, reader } = await pairWithOnRead(fixture, 'client', Buffer.alloc(KIB));
    fixture.mayFail(receiver);
    sender.write(pattern(10));
    await reader.reach(10);
    sender.resetAndDestroy();
    await closed(receiver);
    checkError(receiver.errored, 'ECONNRESET');
  },

  async 'bytes that come with the connection reach the callback'(fixture) {
    const chunks: Buffer[] = [];
    const callback = (count: number, buffer: Uint8Array) => chunks.push(Buffer.from(buffer.subarray(0, count)));
    const listener = await fixture.listen();
    listener.on('connection', (server) => fixture.watch(server, 'server').end(pattern(100_000)));
    await once(await fixture.dial(listener, { onread: { buffer: Buffer.alloc(4096), callback } }), 'end');
    assert.ok(Buffer.concat(chunks).equals(pattern(100_000)), 'Wrong data');
  },

  async 'bad arguments are refused, and name the option'(fixture) {
    const onread = { buffer: Buffer.alloc(0), callback() {} };
    await assert.rejects(fixture.dial(1, { onread }), { name: 'TypeError', message: /onread\.buffer/ });
    await assert.rejects(fixture.listen({ onread: onread as never }), { name: 'TypeError', message: /onread/ });
    assert.throws(() => allocate(fixture.far, -1), { name: 'RangeError', message: /size/ });
  },
};

export const allocateCases: Cases = {
  'a buffer is zeroed, has its size, and outlives its transport': paired(async (client, server, fixture) => {
    client.write(pattern(MIB));
    await new PatternReader(server).reach(MIB);
    const sizes = [0, 1, 5000, MIB + 1];
    const buffers = sizes.map((size) => allocate(fixture.far, size));
    assert.ok(
      sizes.every((size, at) => buffers[at]?.equals(Buffer.alloc(size))),
      'A buffer is not zeroed, or has another size',
    );
    for (const buffer of buffers) buffer.set(pattern(buffer.length));
    await fixture.far.close();
    for (const buffer of buffers) checkPattern(buffer, 0);
  }),

  async 'any part of one may be sent, and reused from its callback on'(fixture) {
    const buffer = allocate(fixture.far, 2 * MIB);
    await checkReuse(fixture, LENGTHS, (length, index) => buffer.subarray(index * 1001, index * 1001 + length));
  },

  async 'one may be on its way several times, on any transport, between ordinary writes'(fixture) {
    const { client, server } = await fixture.pair({ allowHalfOpen: true });
    const buffer = allocate(fixture.far, 300 * KIB).fill(pattern(300 * KIB));
    const writes = [buffer, buffer, pattern(10), buffer, pattern(MIB), buffer];
    for (const bytes of writes) for (const end of [client, server]) end.write(bytes);
    for (const received of await Promise.all([readAll(client.end()), readAll(server.end())])) {
      assert.ok(received.equals(Buffer.concat(writes)), 'Wrong data');
    }
  },
};
