import t from 'tap';
import { openReply, proofOf } from '../dist/cephx.js';

const key = Buffer.from(Array.from({ length: 16 }, (_, index) => index));

t.test('the proof of a known key and challenges', async (t) => {
  t.equal(proofOf(key, 1n, 2n), Buffer.from('2ced68ac9d25cf8f', 'hex').readBigUInt64LE());
});

t.test('a monitor that does not hold our key cannot complete the login', async (t) => {
  const upToTheTicket = Buffer.from('0001 00000000 01 01000000 20000000 01 30000000'.replaceAll(' ', ''), 'hex');
  const forged = Buffer.concat([upToTheTicket, Buffer.alloc(48, 7)]);
  t.throws(() => openReply(key, forged), { code: 'ERR_VERBLINE_AUTH', message: /does not open with our key/ });
  for (let length = 0; length < forged.length; length++) {
    t.throws(() => openReply(key, forged.subarray(0, length)), { code: 'ERR_VERBLINE_PROTOCOL' });
  }
});
