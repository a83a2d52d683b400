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

/** The targets under one kind of fault. They may overlap, and each is lifted by itself. */
export class Fault {
  readonly #matchers = new Set<Matcher>();

  add(target: MemoryTarget | undefined, onLifted?: () => void): () => void {
    const matches = matcher(target);
    this.#matchers.add(matches);
    return () => {
      if (this.#matchers.delete(matches)) onLifted?.();
    };
  }

  covers(dialled: AddressInfo): boolean {
    return [...this.#matchers].some((matches) => matches(dialled));
  }
}
