import { addressBytes, addressOfBytes } from '@verbline/core/util/address';
import type { Gid, HostAddress, PortInfo, Provider } from './provider.js';

/** The GID that RoCE gives an IP address. A GID's own text is an IPv6 address, so this reads that too. */
export const gidOfAddress = addressBytes;
export const formatGid = addressOfBytes;

/** Whether a GID's port carries an address. A table shows the host's interface names in a container too. */
export function carries({ raw, roceVersion, netdev }: Gid, own: HostAddress): boolean {
  if (roceVersion !== undefined) return raw.equals(gidOfAddress(own.address) as Buffer);
  // siw also runs on loopback and tunnels, which have no hardware address.
  return own.portGid?.some(Boolean) ? raw.equals(own.portGid) : netdev === own.netdev;
}

/** This host's entry for an address, however that is spelt. */
export function ownAddress(provider: Provider, address: string): HostAddress | undefined {
  const raw = gidOfAddress(address);
  return provider.addresses().find((entry) => raw?.equals(gidOfAddress(entry.address) as Buffer));
}

/** This host's addresses that a port carries. */
export function addressesOn(provider: Provider, { device, port }: PortInfo): HostAddress[] {
  const gids = [...provider.gids(device, port)];
  return provider.addresses().filter((own) => gids.some((gid) => carries(gid, own)));
}
