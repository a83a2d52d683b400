// Takes an InfiniBand or RoCE queue pair from INIT to RTR and RTS, for both ways of setting up.
import { VerblineError } from '@verbline/core';
import type { Endpoint, Path, QpAttributes } from '@verbline/verbs';

/** 4.096 us times 2 to this power is 0.54 s for each try, so a dead path shows after about 4 s. */
const ACK_TIMEOUT = 17;

/** Each end marks its own packets, since traffic in the wrong class runs lossy. */
export interface Marking {
  serviceLevel: number;
  /** Whether that level also replaces the one of an InfiniBand path, where the subnet manager may allow no other. */
  forcesLevel: boolean;
  trafficClass: number;
}

/** What moves a queue pair to RTR. `attributes.mtu` is that of the path, and a wire that negotiates may lower it. */
export function rtrAttributes(
  { parameters }: Endpoint,
  attributes: Omit<QpAttributes, 'state'>,
  marking: Marking,
): QpAttributes {
  const { reads, maxMtu, mtu: agreed = Number.POSITIVE_INFINITY } = parameters;
  const mtu = Math.min(attributes.mtu ?? maxMtu, agreed);
  if (mtu > maxMtu) {
    const message = `Ceph uses a path MTU of ${mtu} and cannot negotiate it, but ms_async_rdma_mtu or the port allows only ${maxMtu}`;
    throw new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, {
      hint: `Remove ms_async_rdma_mtu, or raise it and the interface's MTU to carry ${mtu} bytes.`,
    });
  }
  const given = attributes.path as Path;
  const global = given.global && { ...given.global, trafficClass: marking.trafficClass };
  // Only InfiniBand has LIDs.
  const { serviceLevel } = given.lid === 0 || marking.forcesLevel ? marking : given;
  return { ...attributes, state: 'rtr', path: { ...given, serviceLevel, global }, mtu, readsServed: reads };
}

export function rtsAttributes({ parameters }: Endpoint, attributes: Omit<QpAttributes, 'state'>): QpAttributes {
  const { reads, rnrRetry } = parameters;
  return { ...attributes, state: 'rts', readsIssued: reads, ackTimeout: ACK_TIMEOUT, rnrRetry };
}
