// Addresses as the names of abstract Unix sockets. Like TCP's ports, those belong to one network namespace.
import { readFileSync } from 'node:fs';
import { type AddressInfo, isIP, isIPv4, SocketAddress } from 'node:net';
import { networkInterfaces } from 'node:os';
import { addressInfo, isWildcard, LOOPBACK } from '@verbline/core/internal';

const PREFIX = 'verbline-shm1';
/** Above the range from which Linux draws TCP's ports, so that no TCP server is given one of ours by chance. */
const [FIRST_DRAWN_PORT, DRAWN_PORTS] = [61_000, 4000];
const [FIRST_SOURCE_PORT, SOURCE_PORTS] = [1024, 64_512];

let lastSourcePort = Math.floor(Math.random() * SOURCE_PORTS);

/** One spelling for each address: no zone, and IPv4 as itself. */
export function canonical(host: string): string {
  if (isIPv4(host)) return host;
  const { address } = new SocketAddress({ address: host.replace(/%.*/, ''), family: 'ipv6' });
  return address.replace(/^::ffff:(?=.*\.)/, '');
}

/** Where a dial of this address goes. As on TCP, a wildcard means loopback. */
export function destination(host: string): string {
  const address = canonical(host);
  if (!isWildcard(address)) return address;
  return isIPv4(address) ? LOOPBACK : '::1';
}

/** Takes a canonical address. */
export function isOwnAddress(address: string): boolean {
  if (address.startsWith('127.') || address === '::1') return true;
  return Object.values(networkInterfaces()).some((all) => all?.some((own) => own.address === address));
}

/** The addresses on which a listener takes dials to `address`, the most specific first. */
export function servingAddresses(address: string): string[] {
  return [...new Set([address, ...(isIPv4(address) ? ['0.0.0.0'] : []), '::'])];
}

export function listenerName(address: string, port: number): string {
  return `${PREFIX}/${port}/${address}`;
}

/** Whether another listener on this port has a wildcard that covers `address`, or is covered by it. */
export function overlapsAnother(address: string, port: number): boolean {
  const names = new RegExp(`(?<= @${listenerName('', port)})\\S+$`);
  // The flag is __SO_ACCEPTCON.
  const listeners = readFileSync('/proc/self/net/unix', 'latin1').match(/ 00010000 .*/g) ?? [];
  return listeners
    .flatMap((line) => names.exec(line) ?? [])
    .some((other) => other !== address && (covers(other, address) || covers(address, other)));
}

function covers(listening: string, address: string): boolean {
  return servingAddresses(address).includes(listening);
}

/** Every port that a listener may be given, from a random one on. */
export function* drawPorts(): Generator<number> {
  const start = Math.floor(Math.random() * DRAWN_PORTS);
  for (let step = 0; step < DRAWN_PORTS; step++) yield FIRST_DRAWN_PORT + ((start + step) % DRAWN_PORTS);
}

export function* sourcePorts(): Generator<number> {
  for (let left = SOURCE_PORTS; left > 0; left--) {
    lastSourcePort = (lastSourcePort + 1) % SOURCE_PORTS;
    yield FIRST_SOURCE_PORT + lastSourcePort;
  }
}

/** A dialler's name tells the listener both addresses, and the kernel keeps its port from any other dialler. */
export function diallerName(source: AddressInfo, target: string): string {
  return `${PREFIX}/${source.port}/${source.address}/${target}`;
}

/** Gives nothing unless the name is one that a dialler of this host could have for a listener on `listening`. */
export function parseDiallerName(name: string, listening: string): { source: AddressInfo; target: string } | undefined {
  const [prefix, port = '', source = '', target = ''] = name.split('/');
  if (prefix !== PREFIX || !/^[1-9]\d{0,4}$/.test(port) || Number(port) > 65535) return undefined;
  const areOwn = [...new Set([source, target])].every((address) => isIP(address) && isOwnAddress(address));
  return areOwn && covers(listening, target) ? { source: addressInfo(source, Number(port)), target } : undefined;
}
