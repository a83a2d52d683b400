import type { AddressInfo } from 'node:net';
import { checkHost, checkObject, checkPort } from '@verbline/core/util/arguments';

/** The address that was dialled. A part that is left out matches anything, so a listener's `address()` will do too. */
export interface MemoryTarget {
  host?: string;
  /** Another name for `host`. */
  address?: string;
  port?: number;
}

export type Matcher = (dialled: AddressInfo) => boolean;

export function matcher(target: MemoryTarget = {}): Matcher {
  checkObject('the target', target);
  const named = target.host ?? target.address;
  const host = named === undefined || named === '0.0.0.0' || named === '::' ? undefined : checkHost('host', named);
  const port = target.port === undefined ? undefined : checkPort(target.port, 1);
  return (dialled) => (host ?? dialled.address) === dialled.address && (port ?? dialled.port) === dialled.port;
}

/** Faults may overlap, and each is lifted by itself. */
export function impose(faults: Set<Matcher>, target: MemoryTarget | undefined, onLifted?: () => void): () => void {
  const matches = matcher(target);
  faults.add(matches);
  return () => void (faults.delete(matches) && onLifted?.());
}
