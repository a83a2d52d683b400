// rdma-cm. Queue pairs are ours, on a device that we opened; the CM only learns
// their numbers. Failures throw as in device.ts.
import type { AddressInfo } from 'node:net';
import type { QpAttributes } from './device.js';

/** By `rdma_cm_event_type`. */
export const CM_EVENT_KINDS = [
  'address-resolved',
  'address-error',
  'route-resolved',
  'route-error',
  'connect-request',
  // InfiniBand and RoCE only: the dialer now readies its queue pair and calls `establish`.
  'connect-response',
  'connect-error',
  'unreachable',
  'rejected',
  'established',
  'disconnected',
  'device-removal',
  'other',
  'other',
  'address-change',
] as const;

export type CmEventKind = (typeof CM_EVENT_KINDS)[number];

export interface CmEvent {
  kind: CmEventKind;
  /** A negative errno, or for `rejected` on InfiniBand and RoCE its reason: 8 no listener, 28 by the application. */
  status: number;
  /** The peer's private data, perhaps padded with zeros. */
  data: Buffer;
  /** For `connect-request`, which goes to the listening id: the new connection's own. */
  requestId?: CmId;
}

export interface CmParameters {
  qpNumber: number;
  /** At most 56 bytes for `connect` and 196 for `accept`. */
  data: Uint8Array;
  /** READs in flight, both issued and served. */
  reads: number;
  retryCount: number;
  rnrRetry: number;
}

export interface CmBinding {
  /** Absent for a wildcard or loopback address. */
  device: string | undefined;
  port: number;
  local: AddressInfo | undefined;
  remote: AddressInfo | undefined;
}

export interface CmId {
  /** Never called from within a method, nor after `destroy`. */
  onEvent: (event: CmEvent) => void;
  binding(): CmBinding;
  setTrafficClass(trafficClass: number): void;
  /** Listens for the address's own IP version. ENODEV if the address is this host's but no RDMA device has it. */
  listen(host: string, port: number, backlog: number): void;
  resolveAddress(host: string, port: number, localAddress: string | undefined, timeout: number): void;
  resolveRoute(timeout: number): void;
  /** InfiniBand and RoCE only: what moves a queue pair to `state`. On iWARP the kernel moves it from `init`. */
  attributesFor(state: QpAttributes['state']): QpAttributes;
  /** `onThread` is for a driver that blocks within the call. A failure then comes as an event. */
  connect(parameters: CmParameters, onThread: boolean): void;
  /** Calls back once a connect on a thread has had its answer. Says whether it must wait for that. */
  whenAnswered(then: () => void): boolean;
  /** Makes a connect that still blocks its thread fail, which is then its answer. */
  cancelConnect(): void;
  establish(): void;
  accept(parameters: CmParameters): void;
  /** At most 148 bytes. */
  reject(data: Uint8Array): void;
  /** Never fails. */
  disconnect(): void;
  /** After its queue pair. Never fails, and may be called twice. */
  destroy(): void;
}

export interface CmChannel {
  createId(): CmId;
  /** False once the process's credentials differ from those that opened the channel. */
  credentialsHold(): boolean;
  /** Destroys the ids that are left. */
  close(): void;
}
