// What Ceph's ends tell each other over TCP: `lid:qp:psn:peer's qp:gid` in hex, and a NUL.
import { VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import type { QpAddress, SetupRecords } from './records.js';

const BLANK = `0000:00000000:00000000:00000000:${'0'.repeat(32)}\0`;
const RECORD = /^([\da-f]{4}):([\da-f]{8}):([\da-f]{8}):([\da-f]{8}):([\da-f]{32})\0/;

export const cephRecords: SetupRecords = {
  mtu: 1024,
  isGlobal: true,
  encode: (_kind, _endpoint, ours) => [encodeRecord(ours, 0)],
  async receive(socket) {
    const handshake = await socket.receive((received) => {
      decodeRecord(Buffer.concat([received, Buffer.from(BLANK.slice(received.length))]), received);
      return BLANK.length;
    });
    return { handshake, theirs: decodeRecord(handshake) };
  },
  // Ceph neither sends nor delivers until it has our record again, with its own number in it.
  confirm: (ours, theirs) => encodeRecord(ours, theirs.qpNumber),
};

function encodeRecord({ lid, qpNumber, psn, gid }: QpAddress, peerQpNumber: number): Buffer {
  const hex = (value: number, digits = 8): string => value.toString(16).padStart(digits, '0');
  return Buffer.from(`${hex(lid, 4)}:${hex(qpNumber)}:${hex(psn)}:${hex(peerQpNumber)}:${gid.toString('hex')}\0`);
}

function decodeRecord(bytes: Buffer, received = bytes): QpAddress {
  const fields = RECORD.exec(bytes.toString('latin1'));
  if (!fields) throw notCephRdma(received);
  const number = (index: number): number => Number.parseInt(fields[index] as string, 16);
  const gid = Buffer.from(fields[5] as string, 'hex');
  return { lid: number(1), qpNumber: number(2), psn: number(3), gid };
}

function notCephRdma(received: Buffer): VerblineError {
  const text = received.toString('latin1');
  if (text.startsWith('cep')) {
    return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', 'The peer speaks Ceph over TCP here, and not over RDMA', {
      hint: 'Set ms_type = async+posix, or give the daemon ms_type = async+rdma.',
    });
  }
  const message = `The peer answered "${escapeText(text, 24)}", which is not Ceph's RDMA handshake`;
  return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, {
    hint: "Check that the address is a daemon of Ceph's. To reach verbline, remove ms_async_rdma_wire.",
  });
}
