// What Ceph's ends tell each other over TCP: `lid:qp:psn:peer's qp:gid` in hex, and a NUL.
import { VerblineError } from '@verbline/core';
import { escapeText } from '@verbline/core/internal';

const BLANK = `0000:00000000:00000000:00000000:${'0'.repeat(32)}\0`;
const RECORD = /^([\da-f]{4}):([\da-f]{8}):([\da-f]{8}):([\da-f]{8}):([\da-f]{32})\0/;

export interface CephRecord {
  lid: number;
  qpNumber: number;
  psn: number;
  /** 0 until the sender knows it. */
  peerQpNumber: number;
  gid: Buffer;
}

export function encodeRecord({ lid, qpNumber, psn, peerQpNumber, gid }: CephRecord): Buffer {
  const hex = (value: number, digits = 8): string => value.toString(16).padStart(digits, '0');
  return Buffer.from(`${hex(lid, 4)}:${hex(qpNumber)}:${hex(psn)}:${hex(peerQpNumber)}:${gid.toString('hex')}\0`);
}

/** Throws as soon as the bytes so far cannot begin a record. */
export function recordLength(received: Buffer): number {
  decodeRecord(Buffer.concat([received, Buffer.from(BLANK.slice(received.length))]), received);
  return BLANK.length;
}

export function decodeRecord(bytes: Buffer, received = bytes): CephRecord {
  const fields = RECORD.exec(bytes.toString('latin1'));
  if (!fields) throw notCephRdma(received);
  const number = (index: number): number => Number.parseInt(fields[index] as string, 16);
  const gid = Buffer.from(fields[5] as string, 'hex');
  return { lid: number(1), qpNumber: number(2), psn: number(3), peerQpNumber: number(4), gid };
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
