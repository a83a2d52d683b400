// Takes an InfiniBand or RoCE queue pair from INIT to RTR and RTS, for both ways of setting up.
import { VerblineError } from '@verbline/core';
import type { Endpoint, Path, QpAttributes } from '@verbline/verbs';

/** 4.096 us times 2 to this power is 0.54 s for each try, so a dead path shows after about 4 s. */
const ACK_TIMEOUT = 17;

/** Each end marks its own packets, since traffic in the wrong class runs lossy. */
export interface Marking {
  serviceLevel: number;
  trafficClass: number;
}

/** `attributes.mtu` is that of the path. A wire that negotiates may lower it. */
export function readyToReceive(
  { qp, protocol }: Endpoint,
  attributes: Omit<QpAttributes, 'state'>,
  marking: Marking,
): void {
  const { reads, maxMtu, mtu: agreed = Number.POSITIVE_INFINITY } = protocol.parameters;
  const mtu = Math.min(attributes.mtu ?? maxMtu, agreed);
  if (mtu > maxMtu) {
    const message = `Ceph uses a path MTU of ${mtu} and cannot negotiate it, but ms_async_rdma_mtu or the port allows only ${maxMtu}`;
    throw new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, {
      hint: `Remove ms_async_rdma_mtu, or raise it and the interface's MTU to carry ${mtu} bytes.`,
    });
  }
  const given = attributes.path as Path;
  const global = given.global && { ...given.global, trafficClass: marking.trafficClass };
  const path = { ...given, serviceLevel: marking.serviceLevel, global };
  qp.modify({ ...attributes, state: 'rtr', path, mtu, readsServed: reads });
}

export function readyToSend({ qp, protocol }: Endpoint, attributes: Omit<QpAttributes, 'state'>): void {
  const { reads, rnrRetry } = protocol.parameters;
  qp.modify({ ...attributes, state: 'rts', readsIssued: reads, ackTimeout: ACK_TIMEOUT, rnrRetry });
}
