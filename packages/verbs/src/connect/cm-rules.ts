import type { CmEventKind, CmId } from '../device/cm.js';
import type { QpAttributes } from '../device/device.js';
import type { Quirks } from '../device/quirks.js';
import type { Endpoint } from '../endpoint.js';

/** The steps of set-up by rdma-cm that differ between kinds of device. Each backend has its own. */
export interface CmRules {
  /** The event that brings the listener's answer to a dialer. */
  readonly answer: CmEventKind;
  /** The status of a `rejected` event when nobody listens. */
  readonly noListenerStatus: number;
  /** Whether `rdma_connect` may block. */
  readonly connectsOnThread: boolean;
  /** Added to the likely causes of a dial that reaches its deadline. */
  readonly timeoutHint: string;
  initAttributes(id: CmId, port: number): Omit<QpAttributes, 'state'>;
  /** Readies the queue pair to send, once the handshake is agreed. */
  ready(id: CmId, endpoint: Endpoint, isDialer: boolean): void;
  /** Calls `release` once the id and its queue pair can be destroyed without blocking. */
  whenReleasable(id: CmId, release: () => void, quirks: Quirks): void;
  /**
   * For one dial. The function hears each failure, and gives the milliseconds to wait
   * before the next try, or nothing to give up.
   */
  retryPolicy(): (error: Error) => number | undefined;
}
