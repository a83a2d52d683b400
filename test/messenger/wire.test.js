import { deepEqual } from 'node:assert/strict';
import { createHmac, randomBytes } from 'node:crypto';
import fc from 'fast-check';
import t from 'tap';
import { backoff } from '../../packages/messenger/dist/connection/dialer.js';
import { noneClient } from '../../packages/messenger/dist/wire/auth.js';
import { BANNER } from '../../packages/messenger/dist/wire/banner.js';
import { decodeControl, encodeControl } from '../../packages/messenger/dist/wire/control.js';
import { crc } from '../../packages/messenger/dist/wire/crc.js';
import { crcWriter, readCrcFrames } from '../../packages/messenger/dist/wire/crc-frames.js';
import { compareAddresses } from '../../packages/messenger/dist/wire/entity-address.js';
import { acceptorHandshake, dialerHandshake } from '../../packages/messenger/dist/wire/handshake.js';
import { Input } from '../../packages/messenger/dist/wire/input.js';
import { Frame, fieldsOf, putPreamble } from '../../packages/messenger/dist/wire/layout.js';
import { Output } from '../../packages/messenger/dist/wire/output.js';
import { secureFrames } from '../../packages/messenger/dist/wire/secure-frames.js';

const seed = Number(process.env.VERBLINE_SEED ?? 1);
const EMPTY = Buffer.alloc(0);
// Both directions get the same nonce from it, so that a dialer can read what it wrote.
const SECRET = Buffer.alloc(64, 'secret');
const plain = {
  seq: 1,
  tid: 0,
  isRequest: false,
  type: 2,
  priority: 127,
  version: 1,
  compatVersion: 0,
  flags: 0,
  credit: 0,
  wanted: 0,
};
const message = (fields) => ({ ...plain, front: EMPTY, middle: EMPTY, data: EMPTY, ...fields });
const address = (fields) => ({ kind: 'v2', nonce: 0, host: '127.0.0.1', port: 43917, ...fields });

const own = { name: 'client.admin', maxMessageSize: 1, addresses: [], maxStreams: 1 };

function preambleOf(tag, head, lengths = [0, 0, 0]) {
  const [front, middle, data] = lengths.map((length) => ({ length }));
  const preamble = Buffer.alloc(32);
  putPreamble(fieldsOf(preamble), 0, tag, head, { front, middle, data });
  return preamble;
}

const output = new Output();

function encode(frames, mode = 'crc') {
  const writer = mode === 'secure' ? secureFrames(SECRET)[1] : crcWriter;
  for (const frame of frames) {
    if (frame.kind) writer.control(output, ...Object.values(encodeControl(frame)));
    else writer.message(output, frame, 0, false);
  }
  const held = [];
  const bytes = Buffer.concat(output.take(held));
  for (const block of held) block.release();
  return bytes;
}

/** Gives the frames in the chunks, and then the error, if there is one. */
function decode(chunks, mode = 'crc', allowsZeroCrc = false, banner = BANNER) {
  const [input, frame] = [new Input(), Object.assign(new Frame(), { maxMessageSize: 1024 * 1024, allowsZeroCrc })];
  const reader = mode === 'crc' ? readCrcFrames(input, frame, () => {}) : secureFrames(SECRET, input, frame)[0];
  const frames = [];
  try {
    for (const chunk of mode === 'crc' ? [banner, ...chunks] : chunks) {
      // As a connection does, it reads into the memory that it is given, and reuses that.
      for (let at = 0; at < chunk.length; ) {
        const into = input.nextBuffer();
        const count = chunk.copy(into, 0, at);
        at += count;
        input.push(into, count);
        for (let step = reader.next().value; step !== 'more'; step = reader.next().value) {
          const [front, middle, data] = frame.segments;
          const header = Object.fromEntries(Object.keys(plain).map((key) => [key, frame[key]]));
          if (step === 'control') frames.push(decodeControl(frame.tag, frame.payload));
          if (step === 'message') frames.push({ ...header, front, middle, data });
        }
        input.keep();
      }
    }
    return { frames };
  } catch (error) {
    return { frames, error };
  }
}

function split(bytes, sizes) {
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
    chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
  }
  return chunks;
}

t.test("CRC32C has Ceph's values, and the tables agree with the library", async (t) => {
  const digits = Buffer.from('123456789');
  t.same([crc(0, digits, 0, 9) >>> 0, crc(-1, digits, 0, 9) >>> 0], [0x58e3fa20, 0x1cf96d7c]);
  const bytes = randomBytes(600);
  const ends = Array.from({ length: 598 }, (_, index) => index + 3);
  const byteByByte = (end) => bytes.subarray(3, end).reduce((sum, _, at) => crc(sum, bytes, at + 3, at + 4), -1);
  t.same(
    ends.filter((end) => crc(-1, bytes, 3, end) !== byteByByte(end)),
    [],
  );
});

t.test('frames are, byte for byte, those that Ceph 16.2.15 accepted', async (t) => {
  const login = noneClient(own).start('mon');
  // Ceph reads no further.
  login.payload = login.payload.subarray(0, login.payload.indexOf('verbline'));
  const vectors = [
    [
      { kind: 'HELLO', entityType: 'client', peerAddress: address() },
      '010124000000080000000000000000000000000000000000000000003fbd6b06',
      '080101011c0000000200000000000000100000000200ab8d7f00000100000000000000008843d529',
    ],
    [
      { kind: 'AUTH_REQUEST', ...login },
      '020126000000080000000000000000000000000000000000000000008c5ee4be',
      '010000000100000001000000160000000a080000000500000061646d696e0000000000000000d8ede50c',
    ],
    [
      { kind: 'AUTH_SIGNATURE', signature: Buffer.alloc(32) },
      '07012000000008000000000000000000000000000000000000000000a80c9872',
      `${'00'.repeat(32)}55c96e75`,
    ],
    [
      message({ seq: 2 }),
      '11012900000008000000000000000000000000000000000000000000af9604f0',
      '0200000000000000000000000000000002007f00010000000000000000000000000000000100000000d564dae8',
    ],
  ];
  for (const [frame, preamble, rest] of vectors) {
    t.equal(encode([frame]).toString('hex'), preamble + rest);
    t.same(decode([Buffer.from(preamble + rest, 'hex')]), { frames: [frame] });
  }
  t.equal(BANNER.toString('hex'), `636570682076320a100001${'00'.repeat(15)}`);
  t.equal(encode([{ kind: 'WAIT' }]).length, 32);
  t.match(encode([message({ middle: Buffer.of(1) })]).toString('hex'), /0effffffff.{8}00000000$/);
});

const segment = fc
  .oneof(fc.constant(0), fc.nat(80), fc.nat(20_000), fc.nat(60_000))
  .map((length) => Buffer.alloc(length, length));
const anyAddress = fc.record({
  nonce: fc.nat(),
  port: fc.nat(65535),
  host: fc.constantFrom('192.0.2.1', '2001:db8::1', '::1'),
});
const anyFrame = fc.oneof(
  fc
    .record({
      seq: fc.maxSafeNat(),
      tid: fc.maxSafeNat(),
      isRequest: fc.boolean(),
      front: segment,
      middle: segment,
      data: segment,
    })
    .map(message),
  segment.map((payload) => ({ kind: 'AUTH_REPLY_MORE', payload: payload.subarray(0, 20_000) })),
  anyAddress.map((fields) => ({ kind: 'HELLO', entityType: 'osd', peerAddress: address(fields) })),
  fc.constant({ kind: 'WAIT' }),
);
const anySizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 30_000 })), {
  minLength: 1,
});

for (const mode of ['crc', 'secure']) {
  t.test(`${mode}: any frames come through any splitting of the stream`, async (t) => {
    const property = fc.property(fc.array(anyFrame, { maxLength: 5 }), anySizes, (frames, sizes) => {
      deepEqual(decode(split(encode(frames, mode), sizes), mode), { frames });
    });
    t.doesNotThrow(() => fc.assert(property, { seed, numRuns: 300 }));
  });

  t.test(`${mode}: no flip of one bit changes what is delivered`, async (t) => {
    const frames = [message({ front: Buffer.from('front'), middle: Buffer.from('m'), data: Buffer.alloc(300, 1) })];
    const bytes = encode(frames, mode);
    let unnoticed = 0;
    for (let bit = 0; bit < bytes.length * 8; bit++) {
      const damaged = Buffer.from(bytes);
      damaged[bit >> 3] ^= 1 << (bit & 7);
      const result = decode([damaged], mode);
      deepEqual(result.frames, result.error ? [] : frames);
      if (!result.error) unnoticed++;
    }
    t.equal(unnoticed, mode === 'crc' ? 4 : 0, "only the late status's high nibble, which means nothing");
  });
}

t.test('fuzzed frames with good CRCs fail only with errors of our own', async (t) => {
  const withCrc = (body) => Buffer.concat([body, new Uint8Array(Int32Array.of(crc(-1, body, 0, body.length)).buffer)]);
  const smallBytes = fc.array(fc.oneof(fc.nat(2), fc.nat(255)), { maxLength: 150, size: 'max' }).map(Buffer.from);
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });
  const addresses = [address(), address({ host: '::1', backend: 'async+rdma' })];
  const numbers = { gid: 1n, globalSeq: 1, supported: 1n, required: 1n, lossy: false, cookie: 1n };
  const ident = encode([{ kind: 'CLIENT_IDENT', addresses, target: address(), ...numbers }]).subarray(32, -4);
  const bodies = fc.oneof(
    fc.tuple(fc.nat(21), smallBytes),
    fc.constant([8, ident]),
    fc.constant([17, Buffer.alloc(41)]),
  );
  const codes = new Set();
  const property = fc.property(
    bodies,
    edits,
    edits,
    smallBytes,
    anySizes,
    ([tag, given], inBody, inPreamble, tail, sizes) => {
      const body = Buffer.from(given);
      const preamble = preambleOf(tag, body.length, [0, 0, tag === 17 ? tail.length >> 1 : 0]);
      for (const [at, value] of inBody) body[at % body.length] = value;
      for (const [at, value] of inPreamble) preamble[at % 28] = value;
      preamble.writeInt32LE(crc(0, preamble, 0, 28), 28);
      codes.add(decode(split(Buffer.concat([preamble, withCrc(body), tail]), sizes)).error?.code ?? 'none');
    },
  );
  fc.assert(property, { seed, numRuns: 10_000 });
  t.same([...codes].sort(), [
    'ERR_VERBLINE_CORRUPT',
    'ERR_VERBLINE_MESSAGE_TOO_LARGE',
    'ERR_VERBLINE_PROTOCOL',
    'none',
  ]);
});

t.test('an oversized frame is refused on its preamble, and an aborted one is skipped', async (t) => {
  const preamble = preambleOf(17, 41, [2 ** 32 - 1, 2 ** 32 - 1, 2]);
  t.match(decode([preamble]).error, { code: 'ERR_VERBLINE_MESSAGE_TOO_LARGE' });
  const aborted = encode([message({ data: Buffer.of(1) })]);
  aborted[aborted.length - 13] = 0x01;
  t.same(decode([aborted, encode([message({ seq: 2 })])]), { frames: [message({ seq: 2 })] });
});

t.test('checksums of 0 pass only where ms_crc_data is off, and any other is still checked', async (t) => {
  const frames = [{ kind: 'ACK', received: 1 }, message({ front: SECRET, middle: SECRET, data: SECRET })];
  const [control, whole] = frames.map((frame) => encode([frame]));
  const zeroed = [
    Buffer.from(control).fill(0, 40),
    Buffer.from(whole)
      .fill(0, 73, 77)
      .fill(0, whole.length - 12),
  ];
  t.same(decode(zeroed, 'crc', true), { frames });
  for (const bytes of zeroed) t.match(decode([bytes]).error, { code: 'ERR_VERBLINE_CORRUPT', hint: /ms_crc_data/ });
  whole[100] ^= 1;
  t.match(decode([whole], 'crc', true).error, { code: 'ERR_VERBLINE_CORRUPT', hint: /error counters/ });
});

t.test("a banner that is not msgr2's is explained at once", async (t) => {
  const open = (text) => decode([], 'crc', false, Buffer.from(text, 'latin1')).error;
  t.match(open('ceph v027'), { code: 'ERR_VERBLINE_MSGR_V1' });
  t.match(open('\x16\x03\x01\x02\x00\x01\x00\x01'), { message: /TLS/ });
  t.match(open('GET / HTTP/1.1'), { code: 'ERR_VERBLINE_PROTOCOL' });
  t.equal(open('ceph'), undefined);
});

/** Gives an end of a handshake the peer's frames, and says what it sent and what it made of them. */
function shake(start, frames) {
  const did = [];
  const transcript = { sent: Buffer.from('sent'), received: Buffer.from('received') };
  const link = { send: (frame) => did.push(frame), secure: () => did.push('secure'), endTranscript: () => transcript };
  const exchange = start(link);
  exchange.next();
  return { peer: frames.map((frame) => exchange.next(frame)).at(-1).value, did };
}

t.test('AuthTest: a refused method, several rounds, a signature and secure mode', async (t) => {
  const signature = (key, text) => ({
    kind: 'AUTH_SIGNATURE',
    signature: createHmac('sha256', key).update(text).digest(),
  });
  const client = {
    start: () => ({ method: 4, modes: [2], payload: EMPTY }),
    refused: ({ methods: [method] }) => ({ method, modes: [2, 1], payload: EMPTY }),
    more: (payload) => payload,
    done: () => ({ sessionKey: Buffer.from('key'), connectionSecret: SECRET }),
  };
  const logIn = (key) =>
    shake(
      (link) => dialerHandshake(link, client, 'mon'),
      [
        { kind: 'HELLO', entityType: 'mon' },
        { kind: 'AUTH_BAD_METHOD', methods: [2] },
        { kind: 'AUTH_REPLY_MORE', payload: SECRET },
        { kind: 'AUTH_DONE', mode: 2 },
        signature(key, 'sent'),
      ],
    );
  const { peer, did } = logIn('key');
  t.match(did, [{ method: 4 }, { method: 2 }, { payload: SECRET }, 'secure', signature('key', 'received')]);
  t.equal(peer.type, 'mon');
  t.throws(() => logIn('other key'), { code: 'ERR_VERBLINE_AUTH' });

  const accepted = shake(
    (link) => acceptorHandshake(link, own, 1n),
    [
      { kind: 'HELLO', entityType: 'client' },
      { kind: 'AUTH_REQUEST', method: 2, modes: [1] },
      { kind: 'AUTH_REQUEST', ...noneClient(own).start('osd') },
      { kind: 'AUTH_SIGNATURE', signature: Buffer.alloc(32) },
    ],
  );
  t.match(accepted.did, [{ kind: 'AUTH_BAD_METHOD', methods: [1] }, { kind: 'AUTH_DONE' }, { kind: 'AUTH_SIGNATURE' }]);
  t.same(accepted.peer.name, own.name);
});

t.test("addresses are in Ceph's order, and back-off doubles with jitter", async (t) => {
  t.ok(compareAddresses(address({ nonce: 256, port: 9 }), address({ nonce: 1, port: 1 })) < 0);
  t.ok(compareAddresses(address({ port: 255, host: '192.0.2.9' }), address({ port: 256, host: '192.0.2.1' })) < 0);
  t.same(
    [0, 1, 2, 3, 2000].map((failures) => backoff(failures, 200, 15_000, 0)),
    [0, 200, 400, 800, 15_000],
  );
  t.equal(backoff(2, 200, 15_000, 1), 200);
});
