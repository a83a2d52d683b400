// Whole handshake records, with or without the address that set-up over TCP adds.
import { decodeAddress, encodeAddress } from '../../packages/rdma/dist/tcp/v1-record.js';
import { decodeHandshake, encodeHandshake } from '../../packages/verbs/dist/protocol/v1/handshake.js';

export function encodeRecord(kind, { limits, address }) {
  return encodeHandshake(kind, limits, address && encodeAddress(address));
}

export function decodeRecord(kind, bytes, withAddress) {
  return { limits: decodeHandshake(kind, bytes), address: withAddress ? decodeAddress(bytes) : undefined };
}
