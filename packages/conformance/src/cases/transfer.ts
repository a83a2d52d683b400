import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Connection } from '@verbline/core';
import { type Cases, type Fixture, HALF_OPEN, paired } from '../fixture.js';
import { KIB, MIB } from '../options.js';
import { checkPattern, pattern } from '../pattern.js';
import { closed, nextTurn, PatternReader, readAll, write, writePieces } from '../streams.js';

// Inline limits, receive slots, pages, high-water marks, zero-copy pieces and the allowance of the built-in backends.
const THRESHOLDS = [48, 80, 256, 768, 3 * KIB, 4 * KIB, 8 * KIB, 16 * KIB, 64 * KIB, MIB, 2 * MIB, 4 * MIB];
const HEADER = 8;

function sizes({ options }: Fixture, from: number, below: number): number[] {
  const around = (size: number): number[] => {
    if (size >= MIB && options.quick) return size === MIB ? [size - 1, size, size + 1] : [size + 1];
    return [-HEADER - 1, -HEADER, -HEADER + 1, -1, 0, 1].map((step) => size + step);
  };
  const thresholds = [...THRESHOLDS, ...(options.thresholds ?? [])].filter((size) => size >= from && size < below);
  return thresholds.flatMap(around).filter((size) => size >= 0);
}

/** Each size travels alone, so that no later write can push a stuck one along. */
async function sendOneByOne(from: Connection, to: Connection, lengths: number[]): Promise<void> {
  const reader = new PatternReader(to);
  let offset = 0;
  for (const length of lengths) {
    await Promise.all([write(from, pattern(length, offset)), reader.reach(offset + length)]);
    offset += length;
    assert.equal(reader.bytes, offset);
  }
}

/** Writes as fast as back-pressure lets it, and ends. */
async function sendAll(connection: Connection, lengths: number[], offset = 0): Promise<void> {
  for (const length of lengths) {
    if (!connection.write(pattern(length, offset))) await once(connection, 'drain');
    offset += length;
  }
  connection.end();
}

export function sum(lengths: number[]): number {
  return lengths.reduce((total, length) => total + length, 0);
}

async function stream(from: Connection, to: Connection, lengths: number[], start = 0): Promise<void> {
  await Promise.all([sendAll(from, lengths, start), new PatternReader(to, start).endAt(sum(lengths))]);
}

/** Sends the pattern from a buffer of each length in turn, and clears that at its callback. */
export async function checkReuse(fixture: Fixture, lengths: number[], make: (length: number, at: number) => Buffer) {
  const { client, server } = await fixture.pair();
  const reader = new PatternReader(server);
  let offset = 0;
  for (const bytes of lengths.map(make)) {
    bytes.set(pattern(bytes.length, offset));
    await new Promise((resolve) => client.write(bytes, () => resolve(bytes.fill(0))));
    offset += bytes.length;
  }
  client.end();
  await reader.endAt(offset);
}

export const transferCases: Cases = {
  'an echo': (fixture) => fixture.echoOnce(),

  'a server that speaks first': paired(async (client, server) => {
    await sendOneByOne(server, client, [20]);
    await sendOneByOne(client, server, [20]);
  }),

  'an empty stream, and empty writes': paired(async (client, server) => {
    await write(client, '');
    await write(client, Buffer.alloc(0));
    await stream(client, server, []);
    await stream(server, client, [0, 1, 0, 0, 2, 0]);
  }, HALF_OPEN),

  'small sizes around each threshold, one by one': paired(async (client, server, fixture) => {
    const lengths = [0, 1, 2, ...sizes(fixture, 0, MIB)];
    await sendOneByOne(client, server, lengths);
    await sendOneByOne(server, client, lengths.toReversed());
  }),

  'large sizes around each threshold, one by one': paired(async (client, server, fixture) => {
    await sendOneByOne(client, server, sizes(fixture, MIB, Number.POSITIVE_INFINITY));
    await sendOneByOne(server, client, [MIB + 1]);
  }),

  'one huge write': paired(async (client, server, fixture) => {
    await stream(client, server, [fixture.scaled(64, 6) * MIB]);
  }),

  'small and large writes keep their order': paired(async (client, server) => {
    const total = writePieces(client, [1, MIB, 3, 70 * KIB, MIB + 5, MIB, 0, 700, MIB - 1, 9]);
    client.end();
    await new PatternReader(server).endAt(total);
  }),

  'both directions at once': paired(async (client, server, fixture) => {
    const round = [5, 64 * KIB, 900, MIB + 3, 10 * KIB, 300 * KIB];
    const lengths = Array.from({ length: fixture.scaled(12, 2) }, () => round).flat();
    await Promise.all([stream(client, server, lengths), stream(server, client, lengths.toReversed(), 12345)]);
    await Promise.all([closed(client), closed(server)]);
  }, HALF_OPEN),

  'many tiny writes': paired(async (client, server, fixture) => {
    const lengths = Array.from({ length: fixture.scaled(20_000, 2000) }, (_, i) => 1 + (i % 13));
    await stream(client, server, lengths);
  }),

  async 'strict request and reply'(fixture) {
    const client = await fixture.dial(await fixture.echoServer());
    const lengths = Array.from({ length: fixture.scaled(1000, 100) }, (_, i) => (i % 50 === 49 ? 100 * KIB : 1));
    await sendOneByOne(client, client, lengths);
  },

  'many 10 KiB buffers, read in odd pieces': paired(async (client, server, fixture) => {
    const lengths = Array<number>(fixture.scaled(1000, 100)).fill(10 * KIB);
    const pieces: Buffer[] = [];
    server.on('readable', () => {
      for (let piece = server.read(7777); piece; piece = server.read(7777)) pieces.push(piece);
    });
    await Promise.all([sendAll(client, lengths), once(server, 'end')]);
    checkPattern(Buffer.concat(pieces), 0);
    assert.equal(sum(pieces.map(({ length }) => length)), sum(lengths));
  }),

  async 'an echo under load from 16 clients at depth 16'(fixture) {
    const port = await fixture.echoServer();
    const runClient = async (_: unknown, index: number): Promise<void> => {
      const client = await fixture.dial(port);
      const start = index * 1000;
      const reader = new PatternReader(client, start);
      const ends = [0];
      for (let i = 0; i < fixture.scaled(625, 40); i++) {
        await reader.reach(ends.at(-16) ?? 0);
        const [offset, length] = [ends.at(-1) as number, 1 + ((i * 389 + index * 97) % KIB)];
        client.write(pattern(length, start + offset));
        ends.push(offset + length);
      }
      client.end();
      await reader.endAt(ends.at(-1) as number);
    };
    await Promise.all(Array.from({ length: 16 }, runClient));
  },

  'strings, views and corked writes': paired(async (client, server) => {
    const received = readAll(server);
    client.cork();
    client.write('é€');
    client.write('6869', 'hex');
    client.write(new Uint8Array([0, 33, 34, 0]).subarray(1, 3));
    client.uncork();
    client.end('ÿ', 'latin1');
    assert.deepEqual(await received, Buffer.concat([Buffer.from('é€hi!"'), Buffer.of(255)]));
  }),

  'a large view at an odd offset, and shared memory': paired(async (client, server) => {
    const length = MIB + 4097;
    const plain = new Uint8Array(length + 100).subarray(37, 37 + length);
    const shared = new Uint8Array(new SharedArrayBuffer(length));
    plain.set(pattern(length));
    shared.set(pattern(length, length));
    client.write(plain);
    client.end(shared);
    await new PatternReader(server).endAt(2 * length);
  }),

  'a written buffer may be reused from its callback on': (fixture) =>
    checkReuse(fixture, [10, 10, 700, 20 * KIB, 200 * KIB, MIB, MIB + 9, 10], (length) => Buffer.alloc(length)),

  'a delivered chunk is never overwritten': paired(async (client, server, fixture) => {
    const lengths = Array.from({ length: fixture.scaled(10, 2) }, () => [100, 5000, 100 * KIB, MIB]).flat();
    const [received] = await Promise.all([readAll(server), sendAll(client, lengths)]);
    assert.equal(received.length, sum(lengths));
    checkPattern(received, 0);
  }),

  'pipeline and for await, with a slow reader': paired(async (client, server, fixture) => {
    const count = fixture.scaled(200, 20);
    const source = Readable.from(Array.from({ length: count }, (_, i) => pattern(50_000, i * 50_000)));
    let offset = 0;
    const read = async (): Promise<void> => {
      for await (const chunk of server.iterator({ destroyOnReturn: false })) {
        checkPattern(chunk, offset);
        offset += chunk.length;
        await nextTurn();
      }
    };
    await Promise.all([pipeline(source, client), read()]);
    assert.equal(offset, count * 50_000);
  }, HALF_OPEN),
};
