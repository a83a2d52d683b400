import type { TransportAddress } from '@verbline/core';

export const KIB = 1024;
export const MIB = 1024 * KIB;

export interface ConformanceOptions {
  /** The backend's settings, as `createTransport` takes them. */
  settings?: Record<string, unknown>;
  /** An address of this host on which the backend can listen. 127.0.0.1 by default. */
  host?: string;
  /** An IPv6 address on which it can listen. Without one, the IPv6 case is skipped. */
  ipv6Host?: string;
  /** The URL of a module that exports the backend. Without one, the cases that need a second process are skipped. */
  module?: string | URL;
  /**
   * For a backend with no `module`: makes dials to this listener hang, and returns the function that undoes it.
   * With neither, the cases about a dial that hangs are skipped.
   */
  stall?: (address: TransportAddress) => () => void;
  /** Sizes in bytes at which the backend changes how it sends. Writes around each are tried, besides the built-in ones. */
  thresholds?: readonly number[];
  /** Bytes that must be written while the peer does not read. 2 MiB by default, which Linux's TCP takes. */
  allowance?: number;
  /** Smaller sizes and counts, for slow machines. */
  quick?: boolean;
  /** Keeps only the cases whose name matches. A pattern that matches none is an error. */
  only?: RegExp;
  /** Milliseconds after which a case fails. Two minutes by default. */
  timeout?: number;
}
