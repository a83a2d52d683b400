import { BlockList, isIP } from 'node:net';
import { splitList } from '@verbline/config/internal';
import { unmapped, withoutZone } from '@verbline/core/util/address';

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

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return address.includes(':') ? 'ipv6' : 'ipv4';
}

/** Reads a list such as `192.0.2.0/24:5432, [2001:db8::/64]:8000-8099, 192.0.2.7`; undefined if a member is malformed. */
export function parseRoutes(text: string): Route[] | undefined {
  const routes = splitList(text).map(parseRoute);
  return routes.includes(undefined) ? undefined : (routes as Route[]);
}

function parseRoute(text: string): Route | undefined {
  // The prefix length may stand inside the brackets or after them. Without a port, it makes them needless.
  const [, bare, prefix = ''] = /^([\da-f]*:[\da-f:]*)(\/\d+)?$/i.exec(text) ?? [];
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
