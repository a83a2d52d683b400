// verbline's handshake follows the queue pair's address. docs/wire-format.md is their specification.
import { checkRecord, Kind, protocolError, withPrefix } from '@verbline/verbs';
import type { QpAddress, SetupRecords } from './records.js';

const ADDRESS_BYTES = 36;
const NEEDS_GRH = 1;
const HAS_PARTITION = 2;
const LINKS = ['InfiniBand', 'RoCE v1', 'RoCE v2'];

export function encodeAddress({ qpNumber, psn, lid, link = '', gid, needsGrh, hasPartition }: QpAddress): Buffer {
  const record = withPrefix(Kind.address, ADDRESS_BYTES);
  record.writeUInt32LE(qpNumber, 8);
  record.writeUInt32LE(psn, 12);
  record.writeUInt16LE(lid, 16);
  record.set([LINKS.indexOf(link), (needsGrh ? NEEDS_GRH : 0) | (hasPartition ? HAS_PARTITION : 0), ...gid], 18);
  return record;
}

export function decodeAddress(record: Buffer): QpAddress {
  checkRecord(Kind.address, ADDRESS_BYTES, record);
  const [qpNumber, psn, lid] = [record.readUInt32LE(8), record.readUInt32LE(12), record.readUInt16LE(16)];
  const [link, flags, gid] = [LINKS[record.readUInt8(18)], record.readUInt8(19), record.subarray(20, ADDRESS_BYTES)];
  if (qpNumber >= 2 ** 24 || psn >= 2 ** 24 || !link) throw protocolError('it named an impossible queue pair');
  return {
    qpNumber,
    psn,
    lid,
    link,
    gid,
    needsGrh: (flags & NEEDS_GRH) > 0,
    hasPartition: (flags & HAS_PARTITION) > 0,
  };
}

export const ownRecords: SetupRecords = {
  isGlobal: false,
  invitation: withPrefix(Kind.invitation, 8),
  encode: (kind, endpoint, ours) => [encodeAddress(ours), endpoint.handshake(kind)],
  receive: async (socket) => ({ theirs: decodeAddress(await socket.receive()), handshake: await socket.receive() }),
};
