import { invalidArgument } from '@verbline/core/util/arguments';
import { nearest } from '@verbline/core/util/text';

export interface Policy {
  /** A fault ends the session. */
  lossy: boolean;
  /** This end never dials. */
  server: boolean;
  /** After a fault, an idle session waits until it has something to send. */
  standby: boolean;
  /** A peer's restart also drops the messages that had not yet been written. */
  resetCheck: boolean;
  /** A peer has one session at a time, found by its address. */
  registered: boolean;
}

const plain: Policy = { lossy: false, server: false, standby: false, resetCheck: false, registered: true };

/** Ceph's policies, by Ceph's names. */
export const POLICIES = {
  lossy_client: { ...plain, lossy: true },
  lossless_client: { ...plain, resetCheck: true },
  stateless_server: { ...plain, lossy: true, server: true, registered: false },
  stateless_registered_server: { ...plain, lossy: true, server: true },
  stateful_server: { ...plain, server: true, standby: true, resetCheck: true },
  lossless_peer: { ...plain, standby: true },
  lossless_peer_reuse: { ...plain, standby: true, resetCheck: true },
} satisfies Record<string, Policy>;

export type PolicyName = keyof typeof POLICIES;

export function policyNamed(name: unknown): Policy {
  if (typeof name === 'string' && Object.hasOwn(POLICIES, name)) return POLICIES[name as PolicyName];
  const names = Object.keys(POLICIES);
  const likely = typeof name === 'string' ? nearest(name, names) : undefined;
  throw invalidArgument('policy', `one of ${names.join(', ')}${likely ? ` (probably ${likely})` : ''}`, name);
}
