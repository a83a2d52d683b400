// Addresses as the names of abstract Unix sockets. Like TCP's ports, those belong to one network namespace.
import { readFileSync } from 'node:fs';
import { type AddressInfo, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { Ends } from '@verbline/core/move/contract';
import { addressInfo, canonicalAddress, dialledAddress, servingAddresses } from '@verbline/core/util/address';
import { addon } from './addon.js';

const PREFIX = 'verbline-shm1';
/** Above the range from which Linux draws TCP's ports, so that no TCP server is given one of ours by chance. */
const [FIRST_DRAWN_PORT, DRAWN_PORTS] = [61_000, 4000];
const [FIRST_SOURCE_PORT, SOURCE_PORTS] = [1024, 64_512];

let lastSourcePort = Math.floor(Math.random() * SOURCE_PORTS);

/** The address from which TCP would dial this one, if that is this host's. */
export function sourceFor(host: string): string | undefined {
  const address = dialledAddress(host);
  if (address === '127.0.0.1' || address === '::1') return address;
  if (!address.startsWith('fe80:')) return addon().localSource(address)?.address;
  // A name has no zone, so any interface will do.
  return Object.values(networkInterfaces())
    .flat()
    .find((own) => own?.address === address)?.address;
}

export function listenerName(address: string, port: number): string {
  return `${PREFIX}/${port}/${address}`;
}

/** Where the dialer of a TCP connection waits for the process that accepts it. */
export function callBackName({ address: source, port }: Ends['local'], target: Ends['remote']): string {
  return `${PREFIX}/${port}/${canonicalAddress(source)}/${target.port}/${canonicalAddress(target.address)}`;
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

/** A dialer's name tells the listener both addresses, and the kernel keeps its port from any other dialer. */
export function dialerName(source: AddressInfo, target: string): string {
  return `${PREFIX}/${source.port}/${source.address}/${target}`;
}

/** Gives nothing unless the name is one that a dialer of this host could have for a listener on `listening`. */
export function parseDialerName(name: string, listening: string): { source: AddressInfo; target: string } | undefined {
  const [prefix, port = '', source = '', target = ''] = name.split('/');
  if (prefix !== PREFIX || !/^[1-9]\d{0,4}$/.test(port) || Number(port) > 65535) return undefined;
  const areOwn = [...new Set([source, target])].every((address) => isIP(address) && sourceFor(address));
  return areOwn && covers(listening, target) ? { source: addressInfo(source, Number(port)), target } : undefined;
}
