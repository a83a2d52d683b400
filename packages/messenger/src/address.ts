import { canonicalAddress, formatAddress, parseAddress, usableAddress, withOnePort } from '@verbline/core/util/address';
import { invalidArgument } from '@verbline/core/util/arguments';
import type { EntityAddress } from './wire/entity-address.js';

const MEMBER = /^(?:([a-z][\w+.-]*):\/\/|(v1|v2):(?=.*:))?([^/]+)(?:\/(\d{1,10}))?$/;
const EXPECTED = "what bind() gave, such as 'async+posix://192.0.2.1:6800', or HOST:PORT";

/** Reads what `formatAddresses` writes, plain `host:port`, and Ceph's `v2:host:port/nonce` and `[v2:...,v1:...]`. */
export function parseAddresses(text: unknown): EntityAddress[] {
  if (typeof text !== 'string' || text.length > 4096) throw invalidArgument('address', EXPECTED, text);
  const members = text.trim().replace(/^\[(v[12]:.*)\]$/, '$1');
  const addresses = members.split(',').map((member): EntityAddress => {
    const [, backend, kind, where, nonce = '0'] = MEMBER.exec(member.trim()) ?? [];
    if (where === undefined || Number(nonce) >= 2 ** 32) throw invalidArgument('address', EXPECTED, text);
    const { host, port } = parseAddress(where);
    if (port === 0) throw invalidArgument('address', 'one with a port from 1 up', text);
    return { kind: kind === 'v1' ? 'v1' : 'v2', nonce: Number(nonce), host: usableAddress(host), port, backend };
  });
  const usable = addresses.filter(({ kind }) => kind === 'v2');
  if (usable.length === 0) throw invalidArgument('address', 'a v2 address, since msgr v1 is not spoken', text);
  if (usable.length > 1 && usable.some(({ backend }) => !backend)) throw invalidArgument('address', EXPECTED, text);
  return withOnePort(usable, ({ backend }) => backend);
}

/** `async+rdma://192.0.2.1:6800,async+posix://192.0.2.1:6800`, with `/nonce` after each if that is not 0. */
export function formatAddresses(addresses: readonly EntityAddress[]): string {
  return addresses.map((address) => (address.backend ? `${address.backend}://` : '') + formatMember(address)).join(',');
}

/** What a peer is known by. */
export function addressKey(addresses: readonly EntityAddress[]): string {
  return addresses.map((address) => formatMember({ ...address, host: canonicalAddress(address.host) })).join(',');
}

/** A lone address goes exactly as Ceph's does, and the receiver takes its backend from the connection. */
export function forWire(addresses: readonly EntityAddress[]): EntityAddress[] {
  return addresses.map((address) => (addresses.length > 1 ? address : { ...address, backend: undefined }));
}

export function fromWire(addresses: readonly EntityAddress[], backend: string): EntityAddress[] {
  return addresses.filter(({ kind }) => kind !== 'v1').map((address) => ({ backend, ...address }));
}

export function canBeDialled(addresses: readonly EntityAddress[]): boolean {
  return addresses.length > 0 && addresses.every(({ kind, host, port }) => kind === 'v2' && host !== '' && port > 0);
}

function formatMember(address: EntityAddress): string {
  return formatAddress(address) + (address.nonce ? `/${address.nonce}` : '');
}
