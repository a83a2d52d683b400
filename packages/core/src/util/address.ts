import { type AddressInfo, isIPv6 } from 'node:net';

export const LOOPBACK = '127.0.0.1';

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
