import { isIPv4 } from 'node:net';
import { parseAddressVectors } from '@verbline/config/internal';
import { LOOPBACK } from '@verbline/core/util/address';
import { VerblineError } from '@verbline/core/util/errors';
import { escapeText, splitList } from '@verbline/core/util/text';
import { NetworkView } from './network-view.js';
import { addressesWithin, describeAddresses, type LocalAddress, localAddresses } from './routes.js';

export interface NetworkAddress {
  host: string;
  port?: number;
  /** What peers are told, where that is not where the network binds. */
  announced?: { host: string; port?: number };
  /** The setting that gave it; absent for loopback, where nothing is set. */
  key?: string;
}

/** Where a network listens. Throws `EADDRNOTAVAIL` if this host has no address in its subnets. */
export function networkAddress(view: NetworkView): NetworkAddress {
  if (view.name === 'cluster') {
    const own = givenAddress(view, 'cluster_addr') ?? chosenAddress(view);
    if (own) return own;
    const { host, announced, key } = networkAddress(new NetworkView(view.config, 'public'));
    return { host, announced: announced && { host: announced.host }, key };
  }
  const bind = givenAddress(view, 'public_bind_addr');
  const address = givenAddress(view, 'public_addrv') ?? givenAddress(view, 'public_addr') ?? chosenAddress(view);
  if (bind) return { ...bind, port: bind.port ?? address?.port, announced: address };
  return address ?? { host: view.get('ms_bind_ipv4') ? LOOPBACK : '::1' };
}

/** Where the later members of a list may listen, if they have a network of their own. */
export function fallbackHosts(view: NetworkView): string[] | undefined {
  const subnets = view.get('ms_fallback_network');
  if (!subnets) return undefined;
  const found = addressesWithin(subnets);
  if (found.length === 0) throw noAddress(view, ['ms_fallback_network'], 'Name a subnet that this host is on.');
  return found.map(({ address }) => address);
}

function givenAddress(view: NetworkView, key: string): NetworkAddress | undefined {
  const [vector] = parseAddressVectors(view.get(key) as string) ?? [];
  const address = vector?.find(({ protocol }) => protocol !== 'v1') ?? vector?.[0];
  return address && { host: address.host, port: address.port, key };
}

function chosenAddress(view: NetworkView): NetworkAddress | undefined {
  const [key, interfaceKey] = [`${view.name}_network`, `${view.name}_network_interface`] as const;
  const [subnets, netdevs] = [view.get(key), splitList(view.get(interfaceKey))];
  if (!subnets && netdevs.length === 0) return undefined;

  const within = addressesWithin(subnets || '0.0.0.0/0, ::/0');
  if (within.length === 0) {
    throw noAddress(
      view,
      [key],
      `Name a subnet that this host is on, bring its interface up, or set ${view.name}_addr.`,
    );
  }
  // An address added with a label is listed under eth0:label.
  const isAllowed = ({ netdev }: LocalAddress) => netdevs.some((name) => `${netdev}:`.startsWith(`${name}:`));
  const candidates = netdevs.length === 0 ? within : within.filter(isAllowed);
  if (candidates.length === 0) {
    const hint = `Name an interface that is up and has such an address, or remove ${interfaceKey}.`;
    throw noAddress(view, subnets ? [key, interfaceKey] : [interfaceKey], hint);
  }
  const [chosen] = byFamily(view, candidates);
  if (chosen) return { host: chosen.address, key: subnets ? key : interfaceKey };
  const switchKey = candidates.some(({ address }) => isIPv4(address)) ? 'ms_bind_ipv4' : 'ms_bind_ipv6';
  throw noAddress(view, [key, switchKey], `Set ${switchKey} = true, or name a subnet of the other family.`);
}

function byFamily(view: NetworkView, candidates: LocalAddress[]): LocalAddress[] {
  const mayUseV6 = view.get('ms_bind_ipv6') || !view.isSet('ms_bind_ipv6');
  const v4 = view.get('ms_bind_ipv4') ? candidates.filter(({ address }) => isIPv4(address)) : [];
  const v6 = mayUseV6 ? candidates.filter(({ address }) => !isIPv4(address)) : [];
  return view.get('ms_bind_ipv6') && !view.get('ms_bind_prefer_ipv4') ? [...v6, ...v4] : [...v4, ...v6];
}

function noAddress(view: NetworkView, keys: string[], hint: string): VerblineError {
  const wanted = keys.map((key) => view.cite(key)).join(' and ');
  const message = `No address of this host fits ${wanted}; it has ${describeAddresses(localAddresses())}`;
  return new VerblineError('EADDRNOTAVAIL', escapeText(message, 2000), { hint });
}
