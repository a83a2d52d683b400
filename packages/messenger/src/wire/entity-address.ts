import { isIPv4 } from 'node:net';
import { addressBytes, addressOfBytes, unmapped } from '@verbline/core/util/address';
import { protocolError } from '../errors.js';
import { blob, codec, listOf, text, u8, u16, u32, versioned } from './encoding.js';

const KINDS = ['none', 'v1', 'v2', 'any'] as const;
const Marker = { address: 1, vector: 2 };
const AF_INET = 2;
const AF_INET6 = 10;
export const MAX_ADDRESSES = 16;

/** Ceph's `entity_addr_t`. */
export interface EntityAddress {
  kind: (typeof KINDS)[number];
  nonce: number;
  /** An IP address, or empty. */
  host: string;
  port: number;
  /** The backend that listens there. It follows Ceph's fields as version 2 of the envelope, which Ceph skips. */
  backend?: string;
}

function encodeSockaddr({ host, port }: EntityAddress): Buffer {
  const [ip, portBytes] = [addressBytes(host), u16(port).reverse()];
  if (!ip) return Buffer.alloc(0);
  if (isIPv4(host)) return Buffer.concat([u16(AF_INET), portBytes, ip.subarray(12)], 16);
  return Buffer.concat([u16(AF_INET6), portBytes, u32(0), ip], 28);
}

function decodeSockaddr(bytes: Buffer): { host: string; port: number } {
  const family = bytes.length >= 2 ? bytes.readUInt16LE(0) : 0;
  if (family === 0) return { host: '', port: 0 };
  if (family === AF_INET && bytes.length >= 8) {
    return { host: bytes.subarray(4, 8).join('.'), port: bytes.readUInt16BE(2) };
  }
  if (family !== AF_INET6 || bytes.length < 24) throw protocolError(`an address of family ${family}`);
  return { host: unmapped(addressOfBytes(bytes.subarray(8, 24))), port: bytes.readUInt16BE(2) };
}

const body = codec<EntityAddress>({
  write(address) {
    const { kind, nonce, backend } = address;
    const fields = [u32(KINDS.indexOf(kind)), u32(nonce), blob(encodeSockaddr(address))];
    return Buffer.concat(backend ? [...fields, text(backend)] : fields);
  },
  read(from) {
    const kind = KINDS[u32.read(from)] ?? 'none';
    const address = { kind, nonce: u32.read(from), ...decodeSockaddr(blob.read(from)) };
    const backend = (from.version ?? 1) >= 2 ? text.read(from) : '';
    return /^[a-z][\w+.-]{0,63}$/.test(backend) ? { ...address, backend } : address;
  },
});

const enveloped = versioned(2, body, ({ backend }) => (backend ? 2 : 1));

export const entityAddress = codec<EntityAddress>({
  write: (address) => Buffer.concat([u8(Marker.address), enveloped(address)]),
  read(from) {
    const marker = u8.read(from);
    if (marker !== Marker.address) throw protocolError(`an address with marker ${marker}`);
    return enveloped.read(from);
  },
});

/** A lone address may stand in its place. */
export const addressVector = codec<EntityAddress[]>({
  write: (addresses) => Buffer.concat([u8(Marker.vector), listOf(entityAddress)(addresses)]),
  read(from) {
    if (from.rest[0] !== Marker.vector) return [entityAddress.read(from)];
    u8.read(from);
    const addresses = listOf(entityAddress).read(from);
    if (addresses.length > MAX_ADDRESSES) throw protocolError(`${addresses.length} addresses for one entity`);
    return addresses;
  },
});

/** Ceph's order, that of the address in memory. In a race, the connection dialled by the lower address wins. */
export function compareAddresses(left: EntityAddress, right: EntityAddress): number {
  return Buffer.compare(body({ ...left, backend: undefined }), body({ ...right, backend: undefined }));
}
