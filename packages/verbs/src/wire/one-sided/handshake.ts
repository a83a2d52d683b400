// The records that open a region. docs/wire-format.md is their specification.
import { SECRET_BYTES } from '@verbline/core/backend/one-sided';
import type { RemoteByte } from '../../device/device.js';
import { protocolError } from '../../device/errors.js';
import { checkRecord, Kind, MTUS, withPrefix } from '../../protocol/records.js';

const TRAILER_AT = 16;
const RECORD_BYTES = TRAILER_AT + SECRET_BYTES;

export interface PathLimits {
  /** READs in flight on the queue pair. */
  reads: number;
  mtu: number;
}

function encode(kind: number, { reads, mtu }: PathLimits, trailer: Uint8Array): Buffer {
  const record = withPrefix(kind, RECORD_BYTES);
  record.writeUInt8(reads, 9);
  record.writeUInt16LE(mtu, 10);
  record.set(trailer, TRAILER_AT);
  return record;
}

function decode(kind: number, record: Buffer): PathLimits & { trailer: Buffer } {
  checkRecord(kind, RECORD_BYTES, record);
  const [reads, mtu] = [record.readUInt8(9), record.readUInt16LE(10)];
  if (reads === 0 || !MTUS.includes(mtu)) throw protocolError('its handshake has impossible limits');
  return { reads, mtu, trailer: record.subarray(TRAILER_AT, RECORD_BYTES) };
}

export function encodeOpen(limits: PathLimits, secret: Buffer): Buffer {
  return encode(Kind.openRegion, limits, secret);
}

export function decodeOpen(record: Buffer): PathLimits & { secret: Buffer } {
  const { trailer: secret, ...limits } = decode(Kind.openRegion, record);
  return { ...limits, secret };
}

export function encodeOpened(limits: PathLimits, region: RemoteByte): Buffer {
  const record = encode(Kind.regionOpened, limits, new Uint8Array(0));
  record.writeUInt32LE(region.key, 12);
  record.writeBigUInt64LE(BigInt(region.address), TRAILER_AT);
  return record;
}

export function decodeOpened(record: Buffer): PathLimits & { region: RemoteByte } {
  const { trailer, ...limits } = decode(Kind.regionOpened, record);
  return { ...limits, region: { address: Number(trailer.readBigUInt64LE()), key: record.readUInt32LE(12) } };
}
