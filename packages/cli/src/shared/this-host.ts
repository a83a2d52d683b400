import { unmapped, withoutZone } from '@verbline/core/util/address';
import { localAddresses } from '@verbline/stack/internal';

/** Whether one of this host's interfaces has the address. */
export function isOwnAddress(address: string): boolean {
  return localAddresses().some((own) => withoutZone(own.address) === withoutZone(unmapped(address)));
}

export function shortName(host: string): string {
  return host.toLowerCase().split('.', 1)[0] as string;
}
