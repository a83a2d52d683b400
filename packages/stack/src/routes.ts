import { BlockList, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { familyOf, unmapped, withoutZone } from '@verbline/core/util/address';
import { splitList } from '@verbline/core/util/text';

/** A subnet and a range of ports. */
export class Route {
  readonly bits: number;
  readonly firstPort: number;
  readonly lastPort: number;
  readonly #family: 'ipv4' | 'ipv6';
  readonly #subnet = new BlockList();
  /** A check makes a native object, which costs some percent of a connection, and programs dial one host many times. */
  #last = { address: '', isInSubnet: false };

  constructor(network: string, bits: number, firstPort: number, lastPort: number) {
    this.bits = bits;
    this.firstPort = firstPort;
    this.lastPort = lastPort;
    this.#family = familyOf(network);
    this.#subnet.addSubnet(network, bits, this.#family);
  }

  hasPort(port: number): boolean {
    return port >= this.firstPort && port <= this.lastPort;
  }

  hasAddress(address: string): boolean {
    if (address === this.#last.address) return this.#last.isInSubnet;
    const plain = withoutZone(unmapped(address));
    const isInSubnet = familyOf(plain) === this.#family && this.#subnet.check(plain, this.#family);
    this.#last = { address, isInSubnet };
    return isInSubnet;
  }
}

/** Reads a list such as `192.0.2.0/24:5432, [2001:db8::/64]:8000-8099, 192.0.2.7`; undefined if a member is malformed. */
export function parseRoutes(text: string): Route[] | undefined {
  const routes = splitList(text).map(parseRoute);
  return routes.includes(undefined) ? undefined : (routes as Route[]);
}

function parseRoute(text: string): Route | undefined {
  // The prefix length may stand inside the brackets or after them. Without a port, it makes them needless.
  const [, bare, prefix = ''] = /^([\da-f]*:[\da-f:]*|[\da-f]*:[\da-f:]*:[\d.]+(?=\/))(\/\d+)?$/i.exec(text) ?? [];
  // `2001:db8::1:80` may mean a port.
  const isBare = bare !== undefined && (prefix !== '' || !isIP(bare.replace(/:\d+$/, '')));
  const bracketed = isBare ? `[${bare}]${prefix}` : text.replace(/^\[(.*)(\/\d+)\]/, '[$1]$2');
  const [, v6, v4, bits, first, last = first] =
    /^(?:\[([\da-f:.]+)\]|([\d.]+))(?:\/(\d{1,3}))?(?::(\d{1,5})(?:-(\d{1,5}))?)?$/i.exec(bracketed) ?? [];
  const [network = '', width] = v6 ? [v6, 128] : [v4, 32];
  const [length, from, to] = [Number(bits ?? width), Number(first ?? 0), Number(last ?? 65535)];
  const isValid =
    isIP(network) === (v6 ? 6 : 4) && length <= width && from <= to && to <= 65535 && (!first || from > 0);
  return isValid ? new Route(network, length, from, to) : undefined;
}

export interface LocalAddress {
  netdev: string;
  address: string;
}

/** The subnets of a list such as `192.0.2.0/24, 2001:db8::/64`; undefined if one is malformed. */
export function parseSubnets(text: string): Route[] | undefined {
  return splitList(text).every((member) => /^[^/%[]+\/\d{1,3}$/.test(member)) ? parseRoutes(text) : undefined;
}

/** The addresses of the interfaces that are up, loopback last. A link-local one carries its interface. */
export function localAddresses(): LocalAddress[] {
  return Object.entries(networkInterfaces())
    .flatMap(([netdev, entries = []]) => entries.map((entry) => ({ netdev, ...entry })))
    .sort((one, other) => Number(one.internal) - Number(other.internal))
    .map(({ netdev, address, scopeid }) => ({ netdev, address: scopeid ? `${address}%${netdev}` : address }));
}

/** This host's addresses within a list of subnets, in the list's order. */
export function addressesWithin(subnets: string): LocalAddress[] {
  const local = localAddresses();
  return (parseSubnets(subnets) ?? []).flatMap((subnet) => local.filter(({ address }) => subnet.hasAddress(address)));
}

/** `192.0.2.1 (eth0), 127.0.0.1 (lo)`, for a message. */
export function describeAddresses(addresses: LocalAddress[]): string {
  const shown = addresses.filter(({ address }) => !address.includes('%')).slice(0, 16);
  return shown.map(({ address, netdev }) => `${address} (${netdev})`).join(', ') || 'no address';
}
