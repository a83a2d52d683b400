import { isIPv4, isIPv6 } from 'node:net';
import { addressBytes, addressOfBytes, unmapped } from '@verbline/core/util/address';
import { protocolError } from '../errors.js';
import { type Decoder, Encoder } from './encoding.js';

const KINDS = ['none', 'v1', 'v2', 'any'] as const;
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
  const start = (family: number): Encoder => new Encoder().u16(family).bytes(Uint8Array.of(port >> 8, port & 0xff));
  if (isIPv6(host))
    return start(AF_INET6)
      .u32(0)
      .bytes(addressBytes(host) as Buffer)
      .u32(0)
      .finish();
  if (!isIPv4(host)) return Buffer.alloc(0);
  const ip = Uint8Array.from(host.split('.'), Number);
  return start(AF_INET).bytes(ip).u64(0).finish();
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

export function encodeAddress(encoder: Encoder, address: EntityAddress): Encoder {
  return encoder.u8(1).envelope(address.backend ? 2 : 1, 1, (body) => {
    body.u32(KINDS.indexOf(address.kind)).u32(address.nonce).blob(encodeSockaddr(address));
    if (address.backend) body.string(address.backend);
  });
}

export function decodeAddress(decoder: Decoder, marker = decoder.u8()): EntityAddress {
  if (marker !== 1) throw protocolError(`an address with marker ${marker}`);
  return decoder.envelope(2, (body, version) => {
    const kind = KINDS[body.u32()] ?? 'none';
    const address: EntityAddress = { kind, nonce: body.u32(), ...decodeSockaddr(body.blob()) };
    const backend = version >= 2 ? body.string() : '';
    if (/^[a-z][\w+.-]{0,63}$/.test(backend)) address.backend = backend;
    return address;
  });
}

export function encodeAddresses(encoder: Encoder, addresses: readonly EntityAddress[]): Encoder {
  return encoder.u8(2).list(addresses, (address) => encodeAddress(encoder, address));
}

export function decodeAddresses(decoder: Decoder): EntityAddress[] {
  const marker = decoder.u8();
  if (marker !== 2) return [decodeAddress(decoder, marker)];
  const addresses = decoder.list(() => decodeAddress(decoder));
  if (addresses.length > MAX_ADDRESSES) throw protocolError(`${addresses.length} addresses for one entity`);
  return addresses;
}

/** Ceph's order, that of the address in memory. In a race, the connection dialled by the lower address wins. */
export function compareAddresses(left: EntityAddress, right: EntityAddress): number {
  const memory = (address: EntityAddress): Buffer =>
    new Encoder().u32(KINDS.indexOf(address.kind)).u32(address.nonce).bytes(encodeSockaddr(address)).finish();
  return Buffer.compare(memory(left), memory(right));
}
