import { isIPv4, isIPv6, SocketAddress } from 'node:net';
import type { Gid, HostAddress } from './provider.js';

const IPV4_PREFIX = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff];

/** The GID that RoCE gives an IP address. A GID's own text is an IPv6 address, so this reads that too. */
export function gidOfAddress(address: string): Buffer | undefined {
  const plain = address.replace(/%.*/, '');
  // Compiling the pattern of `isIPv6` would add milliseconds to a first connection.
  const dotted = plain.replace(/^::ffff:/, '');
  if (isIPv4(dotted)) return Buffer.from([...IPV4_PREFIX, ...dotted.split('.').map(Number)]);
  if (!isIPv6(plain)) return undefined;
  const hex = plain.replace(/[\d.]+\.\d+$/, (tail) => {
    return Buffer.from(tail.split('.').map(Number)).toString('hex').replace(/^..../, '$&:');
  });
  const [head = [], tail = []] = hex.split('::').map((half) => (half === '' ? [] : half.split(':')));
  const groups = [...head, ...new Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return Buffer.from(groups.map((group) => group.padStart(4, '0')).join(''), 'hex');
}

/** Whether a GID's port carries an address. A table shows the host's interface names in a container too. */
export function carries({ raw, roceVersion, netdev }: Gid, own: HostAddress): boolean {
  if (roceVersion !== undefined) return raw.equals(gidOfAddress(own.address) as Buffer);
  // siw also runs on loopback and tunnels, which have no hardware address.
  return own.portGid?.some(Boolean) ? raw.equals(own.portGid) : netdev === own.netdev;
}

export function formatGid(raw: Buffer): string {
  const address = raw.toString('hex').replace(/....(?!$)/g, '$&:');
  return new SocketAddress({ address, family: 'ipv6' }).address;
}

/** rdma-cm takes `::ffff:a.b.c.d` for an IPv6 address that nobody has. */
export function withoutMapping(address: string): string {
  const raw = address.includes(':') ? gidOfAddress(address) : undefined;
  return raw?.readBigUInt64BE(0) === 0n && raw.readUInt32BE(8) === 0xffff ? raw.subarray(12).join('.') : address;
}

export function isLoopback(address: string): boolean {
  return /^(::ffff:)?127\./.test(address) || address === '::1';
}
