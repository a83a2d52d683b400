// The messenger reuses and frees memory by hand. None of that may show in what is sent or delivered.
import { randomBytes } from 'node:crypto';
import t from 'tap';
import { TidTable } from '../../packages/messenger/dist/rpc/tid-table.js';
import { encodeControl } from '../../packages/messenger/dist/wire/control.js';
import { crcWriter } from '../../packages/messenger/dist/wire/crc-frames.js';
import { Input } from '../../packages/messenger/dist/wire/input.js';
import { Output } from '../../packages/messenger/dist/wire/output.js';
import { deliver, ECHO, eventually, Fixture, NOTE, portOf, recordedSession, seeded, times } from './fixture.js';

const KiB = 1024;

t.test('memory is reused once every connection has written its part of it', async (t) => {
  const output = new Output();
  const [slow, quick] = [[], []];
  const take = (held, text) => {
    output.append(Buffer.from(text));
    return output.take(held)[0];
  };
  const release = (held) => held.splice(0).map((block) => block.release());
  const first = take(slow, 'first');
  take(quick, 'second');
  release(quick);
  t.same([take(quick, 'third'), first].map(String), ['third', 'first']);
  release(quick);
  release(slow);
  t.equal(take(quick, 'fourth').byteOffset, first.byteOffset);
});

t.test('the rest of a long segment is read straight into it, and unread bytes outlive the next read', async (t) => {
  const [input, other] = [new Input(), new Input()];
  const read = (from, text) => {
    const buffer = from.nextBuffer();
    from.push(buffer, buffer.write(text));
    return buffer;
  };
  const segment = Buffer.alloc(100 * KiB);
  read(input, 'start');
  input.keep();
  read(other, 'other');
  t.notOk(input.fill(segment));
  t.equal(read(input, 'x'.repeat(segment.length)).buffer, segment.buffer);
  t.ok(input.fill(segment));
  t.equal(String(segment), 'start'.padEnd(segment.length, 'x'));
});

t.test('a write that is still pending keeps its bytes while other connections write', async (t) => {
  const fixture = await Fixture.open(t);
  const server = await fixture.server('osd.0');
  let slow;
  const tap = (connection) => {
    slow ??= connection;
  };
  const client = await fixture.client('client.a', { tap });
  const held = client.connect(server.address);
  await held.ping();
  const other = client.connect(server.address, { anonymous: true });
  slow.cork();
  await held.send({ type: NOTE, data: 'held back' });
  for (let count = 0; count < 100; count++) await other.request({ type: ECHO, data: randomBytes(4 * KiB) });
  t.ok(slow.writableLength > 0);
  slow.uncork();
  await held.flush();
  t.same([server.notes, held.stats().faults], [['held back'], 0]);
});

t.test('a peer that acknowledges bytes before they are written is not sent later ones in their place', async (t) => {
  const fixture = await Fixture.open(t);
  const sockets = [];
  const client = await fixture.client('client.a', { tap: (connection) => sockets.push(connection) });
  const [server, other] = await times(2, (id) => fixture.server(`osd.${id}`, { tap: (end) => sockets.push(end) }));
  const session = client.connect(server.address);
  await session.ping();
  const [near, far] = ['remotePort', 'localPort'].map((key) => sockets.find((end) => end[key] === portOf(server)));
  near.cork();
  await session.send({ type: NOTE, data: 'a'.repeat(20 * KiB) });
  await eventually(() => near.writableLength > 0);
  const output = new Output();
  const { tag, payload } = encodeControl({ kind: 'ACK', received: 1 });
  crcWriter.control(output, tag, payload);
  far.write(output.take([])[0]);
  await session.flush();
  await deliver(client.connect(other.address), 'b'.repeat(20 * KiB));
  near.uncork();
  await session.ping();
  t.same([server.notes, session.stats().faults], [['a'.repeat(20 * KiB)], 0]);
});

t.test('a steady flow of requests is written from the same memory, in runs of 64', async (t) => {
  const { session, writes } = await recordedSession(t);
  for (let count = 0; count < 500; count++) await session.request({ type: ECHO, data: randomBytes(4 * KiB) });
  t.ok(new Set(writes.map(({ buffer }) => buffer)).size <= 2, 'two where a slab ends');
  const frame = 32 + 41 + 4;
  writes.length = 0;
  await times(128, () => session.request({ type: ECHO }));
  t.equal(Math.max(...writes.map(({ length }) => length)), 64 * frame);
});

t.test('the table of tids finds each item once, however long some stay', async (t) => {
  const random = seeded();
  const table = new TidTable();
  const live = [];
  let [last, wrong] = [0, 0];
  for (let step = 0; step < 50_000; step++) {
    // It grows and empties by turns.
    if (live.length === 0 || random(10) < (step % 10_000 < 4000 ? 7 : 2)) {
      const item = {};
      table.add(item);
      if (item.tid <= last) wrong++;
      last = item.tid;
      live.push(item);
    } else {
      const [item] = live.splice(random(live.length), 1);
      if (table.get(item.tid + 2 ** 32) || table.get(item.tid) !== item) wrong++;
      table.remove(item);
      if (table.get(item.tid)) wrong++;
    }
    table.trim();
    if (table.size !== live.length) wrong++;
  }
  t.equal(wrong, 0);
  t.same(table.oldestFirst(), live);
});
