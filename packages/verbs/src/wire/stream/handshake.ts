// What the two ends of a byte stream tell each other before any RDMA traffic.
import { MIN_SLOT_BYTES, type RemoteByte } from '../../device/device.js';
import { protocolError } from '../../device/errors.js';
import type { HandshakeKind } from '../../protocol/protocol.js';
import { checkRecord, Kind, MTUS, withPrefix } from '../../protocol/records.js';
import { BASE_SLOTS } from './message.js';

const HANDSHAKE_BYTES = 28;

/** Both ends take the smaller of each. */
export interface Limits {
  /** The most credits that may be held. */
  depth: number;
  /** The largest slot that either end grants. */
  slotBytes: number;
  mtu: number;
}

export interface Handshake extends Limits {
  /** What the peer's probes read. */
  probe: RemoteByte;
}

export function encodeHandshake(kind: HandshakeKind, { depth, slotBytes, mtu, probe }: Handshake): Buffer {
  const record = withPrefix(Kind[kind], HANDSHAKE_BYTES);
  record.writeUInt16LE(depth, 8);
  record.writeUInt16LE(mtu, 10);
  record.writeUInt32LE(slotBytes, 12);
  record.writeUInt32LE(probe.key, 16);
  record.writeBigUInt64LE(BigInt(probe.address), 20);
  return record;
}

export function decodeHandshake(kind: HandshakeKind, record: Buffer): Handshake {
  checkRecord(Kind[kind], HANDSHAKE_BYTES, record);
  const [depth, mtu, slotBytes] = [record.readUInt16LE(8), record.readUInt16LE(10), record.readUInt32LE(12)];
  const isWorkable = depth >= BASE_SLOTS && slotBytes >= MIN_SLOT_BYTES && Number.isInteger(Math.log2(slotBytes));
  if (!isWorkable || !MTUS.includes(mtu)) throw protocolError('its handshake has impossible limits');
  return {
    depth,
    mtu,
    slotBytes,
    probe: { key: record.readUInt32LE(16), address: Number(record.readBigUInt64LE(20)) },
  };
}
