// verbline's handshake, followed by the queue pair's address. docs/wire-format.md is its specification.
import { HANDSHAKE_BYTES, protocolError, recordLength } from '@verbline/verbs';
import type { QpAddress, SetupRecords } from './records.js';

const ADDRESS_BYTES = 28;
const FLAGS_OFFSET = 22;
const NEEDS_GRH = 0x10;
const HAS_PARTITION = 0x20;
/** By their two bytes: the link layer, and the RoCE version. */
const LINKS = new Map([
  [0x0001, 'InfiniBand'],
  [0x0102, 'RoCE v1'],
  [0x0202, 'RoCE v2'],
]);

export function encodeAddress({ qpNumber, psn, lid, link, gid }: QpAddress): Buffer {
  const bytes = Buffer.alloc(ADDRESS_BYTES);
  bytes.writeUInt32LE(qpNumber, 0);
  bytes.writeUInt32LE(psn, 4);
  bytes.writeUInt16LE(lid, 8);
  bytes.writeUInt16LE([...LINKS].find(([, name]) => name === link)?.[0] ?? 0, 10);
  bytes.set(gid, 12);
  return bytes;
}

export function decodeAddress(record: Buffer): QpAddress {
  const bytes = record.subarray(HANDSHAKE_BYTES, recordLength(record));
  if (bytes.length < ADDRESS_BYTES) throw protocolError('its handshake was cut short');
  const [qpNumber, psn, link] = [bytes.readUInt32LE(0), bytes.readUInt32LE(4), LINKS.get(bytes.readUInt16LE(10))];
  if (qpNumber >= 2 ** 24 || psn >= 2 ** 24 || !link)
    throw protocolError('its handshake names an impossible queue pair');
  return { qpNumber, psn, lid: bytes.readUInt16LE(8), link, gid: Buffer.from(bytes.subarray(12, ADDRESS_BYTES)) };
}

export const v1Records: SetupRecords = {
  isGlobal: false,
  length: recordLength,
  encode(kind, protocol, ours) {
    const record = protocol.handshake(kind, encodeAddress(ours));
    const flags = (ours.needsGrh ? NEEDS_GRH : 0) | (ours.hasPartition ? HAS_PARTITION : 0);
    record[FLAGS_OFFSET] = record.readUInt8(FLAGS_OFFSET) | flags;
    return record;
  },
  decode(kind, protocol, record) {
    protocol.agree(kind, record);
    const flags = record.readUInt8(FLAGS_OFFSET);
    return {
      ...decodeAddress(record),
      needsGrh: (flags & NEEDS_GRH) !== 0,
      hasPartition: (flags & HAS_PARTITION) !== 0,
    };
  },
};
