// What both set-ups ask of an InfiniBand or RoCE queue pair.
import type { QpAttributes } from '../device.js';
import type { VerbsSettings } from '../settings.js';

export const LISTEN_BACKLOG = 1024;
export const RETRY_COUNT = 7;
/** A receive is always waiting, so a SEND that finds none is a bug to report, not a delay to hide. */
export const RNR_RETRY = 0;
/** 4.096 us times 2 to this power is 0.54 s for each try, so a dead path shows after about 4 s. */
export const ACK_TIMEOUT = 17;

/** Each end marks its own packets, since traffic in the wrong class runs lossy. */
export function inOurClass(attributes: QpAttributes, settings: VerbsSettings): QpAttributes {
  const { path } = attributes;
  if (!path) return attributes;
  const global = path.global && { ...path.global, trafficClass: settings.ms_async_rdma_dscp };
  return { ...attributes, path: { ...path, serviceLevel: settings.ms_async_rdma_sl, global } };
}
