import { type AddressInfo, isIPv4, isIPv6, type Socket, SocketAddress } from 'node:net';

export type HostPort = { host: string; port: number };

export const LOOPBACK = '127.0.0.1';

const STORED_OFFSETS = new Map<string | undefined, number>([
  ['async+posix', 0],
  ['async+shm', 0],
  ['async+rdma', 1],
  ['async+iwarp', 2],
]);

/** `192.0.2.1:80`, or `[2001:db8::1]:80`. */
export function formatAddress({ host, port }: HostPort): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Reads what `formatAddress` writes, or `name:port`. */
export function parseAddress(text: string): HostPort {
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

/** Both ends of a socket. One that is no longer connected has empty addresses. */
export function endsOf(socket: Socket): { local: AddressInfo; remote: AddressInfo } {
  const { localAddress = '', localPort = 0, remoteAddress = '', remotePort = 0 } = socket;
  return { local: addressInfo(localAddress, localPort), remote: addressInfo(remoteAddress, remotePort) };
}

export function remoteOf(socket: { remoteAddress?: string; remotePort?: number }): HostPort {
  return { host: socket.remoteAddress ?? '', port: socket.remotePort ?? 0 };
}

export function familyOf(address: string): 'ipv4' | 'ipv6' {
  return address.includes(':') ? 'ipv6' : 'ipv4';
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

/** One spelling for each address: no zone, and IPv4 as itself. A name is left as it is. */
export function canonicalAddress(host: string): string {
  const plain = unmapped(host);
  // Compiling the pattern of `isIPv6` would add milliseconds to a first connection.
  if (!plain.includes(':') || plain === '::1' || plain === '::' || !isIPv6(plain)) return plain;
  return unmapped(new SocketAddress({ address: withoutZone(host), family: 'ipv6' }).address);
}

/** As `canonicalAddress`, but a link-local address keeps the zone without which it cannot be used. */
export function usableAddress(host: string): string {
  return host.includes('%') ? host : canonicalAddress(host);
}

/** The 16 bytes of an IP address, with IPv4 as `::ffff:a.b.c.d`. Nothing for other text. */
export function addressBytes(address: string): Buffer | undefined {
  const plain = unmapped(withoutZone(address));
  if (isIPv4(plain)) return Buffer.from([...Array<number>(10).fill(0), 0xff, 0xff, ...plain.split('.').map(Number)]);
  if (!isIPv6(plain)) return undefined;
  // A URL spells the address in hex groups alone, with no dotted tail.
  const text = withoutBrackets(new URL(`http://[${plain}]`).hostname);
  const [head = [], tail = []] = text.split('::').map((half) => (half ? half.split(':') : []));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return Buffer.from(groups.map((group) => group.padStart(4, '0')).join(''), 'hex');
}

/** Those bytes as an IPv6 address. */
export function addressOfBytes(bytes: Buffer): string {
  return new SocketAddress({ address: bytes.toString('hex').replace(/....(?!$)/g, '$&:'), family: 'ipv6' }).address;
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
export function withOnePort<Entry extends HostPort>(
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
