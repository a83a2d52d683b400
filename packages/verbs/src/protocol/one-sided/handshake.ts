// The records that open a region. They have the prefix of every handshake, and end with a trailer of their own, so that
// a connector's part lies where it always does. docs/wire-format.md is their specification.
import { SECRET_BYTES } from '@verbline/core/internal';
import { protocolError } from '../../device/errors.js';
import { checkRecord, HANDSHAKE_BYTES, Kind, MTUS, withPrefix } from '../v1/handshake.js';

const TRAILER_BYTES = SECRET_BYTES;

export interface PathLimits {
  /** READs in flight on the queue pair. */
  reads: number;
  mtu: number;
}

/** How a peer names a region to the owner's device. */
export interface RegionDescriptor {
  address: number;
  key: number;
  size: number;
  isWritable: boolean;
}

function encode(kind: number, { reads, mtu }: PathLimits, suffix: Uint8Array, trailer: Uint8Array): Buffer {
  const record = withPrefix(kind, HANDSHAKE_BYTES + suffix.length + TRAILER_BYTES);
  record.writeUInt8(reads, 14);
  record.writeUInt16LE(mtu, 20);
  record.set(suffix, HANDSHAKE_BYTES);
  record.set(trailer, HANDSHAKE_BYTES + suffix.length);
  return record;
}

function decode(kind: number, record: Buffer): PathLimits & { trailer: Buffer } {
  const length = checkRecord(kind, record);
  if (length < HANDSHAKE_BYTES + TRAILER_BYTES) throw protocolError('its handshake was cut short');
  const [reads, mtu] = [record.readUInt8(14), record.readUInt16LE(20)];
  if (reads === 0 || !MTUS.includes(mtu)) throw protocolError('its handshake has impossible limits');
  return { reads, mtu, trailer: record.subarray(length - TRAILER_BYTES, length) };
}

export function encodeOpen(limits: PathLimits, secret: Buffer, suffix: Uint8Array): Buffer {
  return encode(Kind.openRegion, limits, suffix, secret);
}

export function decodeOpen(record: Buffer): PathLimits & { secret: Buffer } {
  const { trailer: secret, ...limits } = decode(Kind.openRegion, record);
  return { ...limits, secret };
}

export function encodeOpened(limits: PathLimits, region: RegionDescriptor, suffix: Uint8Array): Buffer {
  const trailer = Buffer.alloc(TRAILER_BYTES);
  trailer.writeBigUInt64LE(BigInt(region.address), 0);
  trailer.writeBigUInt64LE(BigInt(region.size), 8);
  const record = encode(Kind.regionOpened, limits, suffix, trailer);
  record.writeUInt8(region.isWritable ? 1 : 0, 8);
  record.writeUInt32LE(region.key, 16);
  return record;
}

export function decodeOpened(record: Buffer): PathLimits & { region: RegionDescriptor } {
  const { trailer, ...limits } = decode(Kind.regionOpened, record);
  const [address, size] = [Number(trailer.readBigUInt64LE(0)), Number(trailer.readBigUInt64LE(8))];
  if (size === 0 || !Number.isSafeInteger(address + size))
    throw protocolError('its handshake names an impossible region');
  return { ...limits, region: { address, size, key: record.readUInt32LE(16), isWritable: record[8] === 1 } };
}
