import { BlockList, isIP, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { splitList } from '@verbline/config/internal';
import { withoutZone } from '@verbline/core/util/address';

export interface LocalAddress {
  netdev: string;
  address: string;
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}

/** The subnets of a list such as `192.0.2.0/24, 2001:db8::/64`; undefined if one is malformed. */
export function parseSubnets(text: string): { network: string; bits: number }[] | undefined {
  const subnets = splitList(text).map((member) => {
    const [, network = '', bits] = /^([^/%]+)\/(\d{1,3})$/.exec(member) ?? [];
    return { network, bits: Number(bits) };
  });
  const valid = subnets.every(({ network, bits }) => isIP(network) && bits <= (isIPv6(network) ? 128 : 32));
  return valid ? subnets : undefined;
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
  return (parseSubnets(subnets) ?? []).flatMap(({ network, bits }) => {
    const family = familyOf(network);
    const subnet = new BlockList();
    subnet.addSubnet(network, bits, family);
    return local.filter(({ address }) => familyOf(address) === family && subnet.check(withoutZone(address), family));
  });
}

/** `192.0.2.1 (eth0), 127.0.0.1 (lo)`, for a message. */
export function describeAddresses(addresses: LocalAddress[]): string {
  const shown = addresses.filter(({ address }) => !address.includes('%')).slice(0, 16);
  return shown.map(({ address, netdev }) => `${address} (${netdev})`).join(', ') || 'no address';
}
