import { createCipheriv, createHmac, createSecretKey, randomBytes } from 'node:crypto';
import t from 'tap';
import { decryptAes256k } from '../dist/aes256k.js';
import { openReply, proofOf } from '../dist/cephx.js';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const counting = (length) => Buffer.from(Array.from({ length }, (_, index) => index));
const key = { type: 'aes', secret: createSecretKey(counting(16)) };
const upToTheTicket = hex('0001 00000000 01 01000000 20000000 01');

t.test('the proof of a known key and challenges', async (t) => {
  t.equal(proofOf(key, 1n, 2n), hex('2ced68ac9d25cf8f').readBigUInt64LE());
  t.equal(
    proofOf({ type: 'aes256k', secret: createSecretKey(counting(32)) }, 1n, 2n),
    hex('0aac6286cba09ec0').readBigUInt64LE(),
  );
});

t.test('a monitor that does not hold our key cannot complete the login', async (t) => {
  const forged = Buffer.concat([upToTheTicket, hex('30000000'), Buffer.alloc(48, 7)]);
  t.throws(() => openReply(key, forged), { code: 'ERR_VERBLINE_AUTH', message: /does not open with our key/ });
  for (let length = 0; length < forged.length; length++) {
    t.throws(() => openReply(key, forged.subarray(0, length)), { code: 'ERR_VERBLINE_PROTOCOL' });
  }
});

// RFC 8009, appendix A: key usage 2, and plaintexts that count up from zero.
const RFC_KEY = createSecretKey(hex('6d404d37faf79f9df0d33568d320669800eb4836472ea8a026d16b7182460c52'));
const RFC_VECTORS = [
  [
    0,
    'f764e9fa15c276478b2c7d0c4e5f58e4',
    '41f53fa5bfe7026d91faf9be959195a058707273a96a40f0a01960621ac612748b9bbfbe7eb4ce3c',
  ],
  [
    6,
    'b80d3251c1f6471494256ffe712d0b9a',
    '4ed7b37c2bcac8f74f23c1cf07e62bc7b75fb3f637b9f559c7f664f69eab7b6092237526ea0d1f61cb20d69d10f2',
  ],
  [
    16,
    '53bf8a0d105265d4e276428624ce5e63',
    'bc47ffec7998eb91e8115cf8d19dac4bbbe2e163e87dd37f49beca92027764f68cf51f14d798c2273f35df574d1f932e40c4ff255b36a266',
  ],
  [
    21,
    '763e65367e864f02f55153c7e3b58af1',
    '40013e2df58e8751957d2878bcd2d6fe101ccfd556cb1eae79db3c3ee86429f2b2a602ac86fef6ecb647d6295fae077a1feb517508d2c16b4192e01f62',
  ],
];

/** The monitor's half of the cipher, which the vectors check too. */
function encrypt(secret, usage, plain, confounder = randomBytes(16)) {
  const mac = (key, ...parts) => createHmac('sha384', key).update(Buffer.concat(parts)).digest();
  const derive = (rest, length) => mac(secret, hex('00000001 000000'), Buffer.of(usage), hex(rest)).subarray(0, length);
  const [iv, length] = [Buffer.alloc(16), 16 + plain.length];
  const padded = Buffer.concat([confounder, plain], Math.ceil(length / 16) * 16);
  const cbc = createCipheriv('aes-256-cbc', derive('aa 00 00000100', 32), iv).update(padded);
  const stolen = Buffer.concat([cbc.subarray(0, -32), cbc.subarray(-16), cbc.subarray(-32, -16)], length);
  return Buffer.concat([stolen, mac(derive('55 00 000000c0', 24), iv, stolen).subarray(0, 24)]);
}

t.test("aes256k agrees with RFC 8009's vectors, and refuses any change to them", async (t) => {
  for (const [length, confounder, text] of RFC_VECTORS) {
    const sealed = hex(text);
    t.strictSame(decryptAes256k(RFC_KEY, 2, sealed), counting(length));
    t.strictSame(encrypt(RFC_KEY, 2, counting(length), hex(confounder)), sealed);
    const flipped = [...sealed].map((byte, at) => Buffer.from(sealed).fill(byte ^ 1, at, at + 1));
    const cut = [...sealed].map((_, at) => sealed.subarray(0, at));
    t.notOk([...flipped, ...cut].some((bytes) => decryptAes256k(RFC_KEY, 2, bytes)));
    t.equal(decryptAes256k(RFC_KEY, 3, sealed), undefined, 'under another usage');
  }
});

t.test('an aes256k reply gives the session key under usage 4, and the connection secret under usage 3', async (t) => {
  const blob = (bytes) => Buffer.concat([Buffer.of(bytes.length, 0, 0, 0), bytes]);
  const seal = (secret, usage, ...parts) =>
    blob(encrypt(secret, usage, Buffer.concat([hex('01 55aa2688ad9c00ff'), ...parts])));
  const [sessionKey, connectionSecret] = [randomBytes(32), randomBytes(64)];
  const reply = Buffer.concat([
    upToTheTicket,
    seal(RFC_KEY, 4, hex('01 0200 0000000000000000 2000'), sessionKey, Buffer.alloc(8)),
    hex('00 00000000'),
    blob(seal(sessionKey, 3, blob(connectionSecret))),
  ]);
  t.strictSame(openReply({ type: 'aes256k', secret: RFC_KEY }, reply), { sessionKey, connectionSecret });
  const other = { type: 'aes256k', secret: createSecretKey(counting(32)) };
  t.throws(() => openReply(other, reply), { code: 'ERR_VERBLINE_AUTH' });
});
