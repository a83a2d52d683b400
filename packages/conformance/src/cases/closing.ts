import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { Connection } from '@verbline/core/api/contract';
import { errorCode } from '@verbline/core/util/errors';
import { type Cases, eachWay, type Fixture, HALF_OPEN, listening, type Pair, paired } from '../fixture.js';
import { KIB, MIB } from '../options.js';
import { pattern } from '../pattern.js';
import { checkError, closed, nextTurn, PatternReader, write, writePieces } from '../streams.js';

function recordEvents(connection: Connection): string[] {
  const events: string[] = [];
  for (const name of ['end', 'finish', 'error']) connection.on(name, () => events.push(name));
  connection.on('close', (hadError: boolean) => events.push(`close ${hadError}`));
  return events;
}

/** Starts writes of every kind both ways, and gives how often each was called back. */
function startTraffic({ client, server }: Pair): number[] {
  const lengths = [10, 3000, 100 * KIB, MIB + 1, 10];
  const calls = Array<number>(2 * lengths.length).fill(0);
  writePieces(client, lengths, (index) => (calls[index] as number)++);
  writePieces(server, lengths, (index) => (calls[lengths.length + index] as number)++);
  return calls;
}

async function interruptAtAnyMoment(fixture: Fixture, interrupt: (connection: Connection) => void): Promise<void> {
  const listener = await fixture.listen();
  for (let round = 0; round < fixture.scaled(24, 6); round++) {
    const pair = await fixture.connect(listener);
    const ends = round % 2 ? [pair.server, pair.client] : [pair.client, pair.server];
    fixture.mayFail(...ends);
    const logs = ends.map(recordEvents);
    const readers = ends.map((end) => new PatternReader(end));
    const calls = startTraffic(pair);
    for (let turn = 0; turn < (round >> 1) ** 2 / 2; turn++) await nextTurn();
    interrupt(ends[0] as Connection);
    await Promise.all(readers.map((reader) => reader.closed()));
    // A socket reports a cancelled write in the same turn as `close`.
    await nextTurn();
    assert.deepEqual(calls, Array(calls.length).fill(1), `Round ${round}: each write is called back once`);
    for (const log of logs)
      assert.match(log.join(), /^((end|finish|error),)*close \w+$/, `close comes once, and last: ${log}`);
    const { errored } = ends[1] as Connection;
    if (errored) checkError(errored, 'ECONNRESET', 'EPIPE');
  }
}

export const closingCases: Cases = {
  'an end ends the other side too, unless it allows half-open': eachWay(async (a, b) => {
    const logs = [a, b].map(recordEvents);
    a.resume().end(pattern(100));
    await Promise.all([new PatternReader(b).endAt(100), closed(a), closed(b)]);
    assert.deepEqual(logs[0], ['finish', 'end', 'close false']);
    assert.deepEqual(logs[1], ['end', 'finish', 'close false']);
  }),

  'half-close': eachWay(async (a, b) => {
    a.end(pattern(100));
    await new PatternReader(b).endAt(100);
    assert.deepEqual([a.readyState, b.readyState], ['readOnly', 'writeOnly']);
    const reader = new PatternReader(a);
    await write(b, pattern(10));
    b.end(pattern(MIB + 10, 10));
    await Promise.all([reader.endAt(MIB + 20), closed(a), closed(b)]);
    assert.deepEqual([a.readyState, b.readyState], ['closed', 'closed']);
  }, HALF_OPEN),

  'an end reaches a program that never reads': paired(async (client, server) => {
    client.end();
    await Promise.all([once(server, 'end'), closed(client), closed(server)]);
  }),

  'finish does not wait for the peer to read': paired(async (client, server) => {
    await once(client.end(pattern(MIB)), 'finish');
    await new PatternReader(server).endAt(MIB);
  }),

  'both ends end at the same moment': listening(async (listener, fixture) => {
    for (let round = 0; round < fixture.scaled(30, 5); round++) {
      const { client, server } = await fixture.connect(listener);
      const length = round * 3001;
      const ends = [client, server].map((end) => end.end(pattern(length)));
      await Promise.all([...ends.map((end) => new PatternReader(end).endAt(length)), ...ends.map(closed)]);
    }
  }),

  'either side may close as soon as it has the connection': listening(async (listener, fixture) => {
    for (const close of ['end', 'destroy', 'destroySoon'] as const) {
      listener.once('connection', (server) => fixture.watch(server, 'server')[close]());
      await new PatternReader(await fixture.dial(listener)).endAt(0);
      const accepted = fixture.accept(listener).then((server) => new PatternReader(server).endAt(0));
      (await fixture.dial(listener))[close]();
      await accepted;
    }
  }),

  'a write after our own end fails': paired(async (client, server, fixture) => {
    fixture.mayFail(client, server);
    await assert.rejects(write(client.end(), 'late'), { code: 'ERR_STREAM_WRITE_AFTER_END' });
  }, HALF_OPEN),

  "a write after the peer's end is EPIPE": paired(async (client, server, fixture) => {
    fixture.mayFail(server);
    client.end();
    await closed(server);
    await assert.rejects(write(server, 'late'), { code: 'EPIPE' });
  }),

  'writing on to a peer that has gone fails': paired(async (client, server, fixture) => {
    fixture.mayFail(client);
    server.destroy();
    await once(client.resume(), 'end');
    const writeOn = async (): Promise<void> => {
      for (let total = 0; total < 64 * MIB; total += 16 * KIB) await write(client, pattern(16 * KIB)).then(nextTurn);
    };
    await assert.rejects(writeOn());
    await closed(client);
    checkError(client.errored, 'EPIPE', 'ECONNRESET');
  }, HALF_OPEN),

  'destroy still delivers writes that were called back': eachWay(async (a, b) => {
    await write(a, pattern(MIB));
    await write(a, pattern(200 * KIB, MIB));
    await write(a, pattern(5, MIB + 200 * KIB));
    await closed(a.destroy());
    await new PatternReader(b).endAt(MIB + 200 * KIB + 5);
  }),

  'destroySoon delivers everything': paired(async (client, server, fixture) => {
    const total = fixture.scaled(10, 2) * MIB;
    client.write(pattern(total));
    client.destroySoon();
    await Promise.all([new PatternReader(server).endAt(total), closed(client)]);
  }, HALF_OPEN),

  'destroy with an error reports it once, and may be repeated': paired(async (client, _server, fixture) => {
    fixture.mayFail(client);
    const log = recordEvents(client);
    const reason = new Error('enough');
    await once(client.destroy(reason).destroy(new Error('again')), 'error');
    await closed(client).then(nextTurn);
    assert.equal(client.errored, reason);
    assert.deepEqual(log, ['error', 'close true']);
    await assert.rejects(write(client, 'late'), { code: 'ERR_STREAM_DESTROYED' });
  }),

  'resetAndDestroy is ECONNRESET at the peer': eachWay(async (a, b, fixture) => {
    fixture.mayFail(b);
    const logs = [a, b].map(recordEvents);
    a.write(pattern(10));
    await new PatternReader(b).reach(10);
    assert.equal(a.resetAndDestroy(), a);
    await Promise.all([closed(a), closed(b)]);
    checkError(b.errored, 'ECONNRESET');
    assert.deepEqual(logs, [['close false'], ['error', 'close true']]);
  }),

  'a blocked write fails when the peer is destroyed': paired(async (client, server, fixture) => {
    fixture.mayFail(client);
    const outcome = write(client, Buffer.alloc(32 * MIB)).catch(errorCode);
    await once(server, 'readable');
    server.destroy();
    await Promise.all([outcome, closed(client)]);
    checkError(client.errored, 'ECONNRESET', 'EPIPE');
  }, HALF_OPEN),

  'destroy at any moment': (fixture) => interruptAtAnyMoment(fixture, (connection) => connection.destroy()),

  'resetAndDestroy at any moment': (fixture) =>
    interruptAtAnyMoment(fixture, (connection) => connection.resetAndDestroy()),

  'destroy from within a data handler or a write callback': listening(async (listener, fixture) => {
    for (const moment of ['data', 'callback']) {
      const { client, server } = await fixture.connect(listener);
      fixture.mayFail(client, server);
      const readers = [new PatternReader(client), new PatternReader(server)];
      if (moment === 'data') server.once('data', () => server.destroy());
      else client.write('', () => client.destroy());
      startTraffic({ client, server });
      await Promise.all(readers.map((reader) => reader.closed()));
    }
  }),

  'a failure spares the other connections': listening(async (listener, fixture) => {
    const [failing, healthy] = [await fixture.connect(listener), await fixture.connect(listener)];
    fixture.mayFail(failing.client, failing.server);
    startTraffic(failing);
    healthy.client.write(pattern(MIB));
    await once(failing.server, 'data');
    failing.server.resetAndDestroy();
    await closed(failing.client.resume());
    healthy.client.end(pattern(1000, MIB));
    await new PatternReader(healthy.server).endAt(MIB + 1000);
  }),
};
