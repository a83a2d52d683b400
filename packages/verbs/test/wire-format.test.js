// Released peers must go on connecting, so these bytes are written from docs/wire-format.md and never change.
import t from 'tap';
import { decodeRecord, encodeRecord } from '../../../test/model/handshake.js';
import { encodeRefusal } from '../dist/index.js';
import { Field, Flag, HEADER_BYTES, Type } from '../dist/protocol/v1/message.js';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const limits = {
  depth: 64,
  baseSlots: 4,
  baseSlotBytes: 768,
  slotBytes: 65536,
  reads: 4,
  advertisements: 3,
  readBytes: 1048576,
  mtu: 1024,
};
const gid = hex('00000000 00000000 0000ffff c0000201');
const address = { qpNumber: 0x11, psn: 0xabcdef, lid: 7, link: 'RoCE v2', gid };
const LIMITS = '4000 0003 04 10 04 03 00001000 0004 0000';

t.test('the handshakes of version 1', async (t) => {
  const overCm = hex(`56424c4e 01 01 01 18 ${LIMITS}`);
  const overTcp = Buffer.concat([hex(`56424c4e 01 01 02 34 ${LIMITS} 11000000 efcdab00 0700 02 02`), gid]);
  t.same(encodeRecord('request', { limits }), overCm);
  t.same(encodeRecord('accept', { limits, address }), overTcp);
  t.same(decodeRecord('accept', overTcp, true), { limits, address });
  t.same(encodeRefusal('no'), hex('56424c4e 01 01 03 0a 6e6f'));
});

t.test('a later peer connects if it still speaks version 1', async (t) => {
  t.same(decodeRecord('request', hex(`56424c4e 05 01 01 1c ${LIMITS} deadbeef`), false).limits, limits);
  t.throws(() => decodeRecord('request', hex(`56424c4e 05 02 01 18 ${LIMITS}`), false), {
    code: 'EPROTONOSUPPORT',
    message: /versions 2 to 5/,
  });
});

t.test('the messages of version 1', async (t) => {
  t.equal(HEADER_BYTES, 8);
  t.has(Field, {
    type: 0,
    flags: 1,
    largeCredits: 2,
    largeSizeLog2: 3,
    baseCredits: 4,
    readsCompleted: 5,
    readsRejected: 6,
  });
  t.has(Type, { creditUpdate: 1, data: 2, advertisement: 3, end: 4, close: 5, reset: 6 });
  t.has(Flag, { stalled: 1, full: 2, reclaim: 4, endAcked: 8, ping: 16 });
});
