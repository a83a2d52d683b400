import { type AddressInfo, isIPv4, isIPv6, SocketAddress } from 'node:net';

export const LOOPBACK = '127.0.0.1';

const STORED_OFFSETS = new Map<string | undefined, number>([
  ['async+posix', 0],
  ['async+shm', 0],
  ['async+rdma', 1],
  ['async+iwarp', 2],
]);

/** `192.0.2.1:80`, or `[2001:db8::1]:80`. */
export function formatAddress({ host, port }: { host: string; port: number }): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Reads what `formatAddress` writes, or `name:port`. */
export function parseAddress(text: string): { host: string; port: number } {
  const [, bracketed, plain, port] = /^(?:\[([^\]]+)\]|([^\s:[\]]+)):(\d{1,5})$/.exec(text.trim()) ?? [];
  const host = bracketed !== undefined && isIPv6(bracketed) ? bracketed : plain;
  if (host !== undefined && Number(port) <= 65535) return { host, port: Number(port) };
  throw Object.assign(new TypeError(`${JSON.stringify(text)} is not an address with a port`), {
    code: 'ERR_INVALID_ARG_VALUE',
    hint: 'Write HOST:PORT, such as 192.0.2.1:6800 or [2001:db8::1]:6800, with a port up to 65535.',
  });
}

export function addressInfo(address: string, port: number): AddressInfo {
  return { address, family: address.includes(':') ? 'IPv6' : 'IPv4', port };
}

export function isWildcard(address: string): boolean {
  return address === '0.0.0.0' || /^[0:]+$/.test(address);
}

export function isLoopback(address: string): boolean {
  return unmapped(address).startsWith('127.') || address === '::1';
}

/** `::ffff:192.0.2.1` is `192.0.2.1`. */
export function unmapped(address: string): string {
  return address.replace(/^::ffff:(?=\d+\.)/i, '');
}

export function withoutZone(address: string): string {
  return address.replace(/%.*/, '');
}

/** `[2001:db8::1]` is `2001:db8::1`. */
export function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

/** One spelling for each address: no zone, and IPv4 as itself. */
export function canonicalAddress(host: string): string {
  const plain = unmapped(host);
  if (isIPv4(plain) || plain === '::1' || plain === '::') return plain;
  return unmapped(new SocketAddress({ address: withoutZone(host), family: 'ipv6' }).address);
}

/** Where a dial of this address goes. As on TCP, a wildcard means loopback. */
export function dialledAddress(host: string): string {
  const address = canonicalAddress(host);
  if (!isWildcard(address)) return address;
  return isIPv4(address) ? LOOPBACK : '::1';
}

/** The addresses on which a listener takes dials to a canonical one, the most specific first. */
export function servingAddresses(address: string): string[] {
  return [...new Set([address, ...(isIPv4(address) ? ['0.0.0.0'] : []), '::'])];
}

/**
 * A list's RDMA members once had the next ports, which stored addresses still name. Gives such entries with the one port
 * that the list has, and any others as they are.
 */
export function withOnePort<Entry extends { host: string; port: number }>(
  entries: Entry[],
  typeOf: (entry: Entry) => string | undefined,
): Entry[] {
  const offsetOf = (entry: Entry): number | undefined => STORED_OFFSETS.get(typeOf(entry));
  const builtIn = entries.filter((entry) => offsetOf(entry) !== undefined);
  const distinct = (of: (entry: Entry) => unknown): Set<unknown> => new Set(builtIn.map(of));
  const baseOf = (entry: Entry): number => entry.port - (offsetOf(entry) ?? 0);
  const isOneList =
    distinct(baseOf).size === 1 && (distinct(offsetOf).has(0) || distinct(({ host }) => host).size === 1);
  return isOneList && distinct(offsetOf).size > 1
    ? entries.map((entry) => ({ ...entry, port: baseOf(entry) }))
    : entries;
}
