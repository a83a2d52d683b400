import type { Transport, Warning } from '@verbline/core';
import type { Announcer } from './announcer.js';
import type { Messenger, TrafficCounts } from './api.js';
import type { Directory } from './directory.js';
import type { Dispatcher } from './dispatcher.js';
import type { Setup } from './options.js';
import type { Throttle } from './throttle.js';
import type { Tls } from './tls.js';
import type { Authentication } from './wire/auth.js';
import type { EntityAddress } from './wire/entity-address.js';

/** What a messenger shares with its sessions. */
export interface Host extends Setup {
  transport: Transport;
  tls: Tls | undefined;
  authentication: Authentication;
  /** The types in which a Ceph daemon answers, if requests are for one. */
  replyTypes: number[] | undefined;
  messenger: Messenger;
  announcer: Announcer;
  directory: Directory;
  dispatcher: Dispatcher;
  throttle: Throttle;
  /** Empty while it is not bound. */
  addresses: EntityAddress[];
  /** What it is known by while it is not bound. */
  nonce: number;
  /** Raised for each attempt to connect, so that a peer can tell their order. */
  globalSeq: number;
  lastGlobalId: bigint;
  warn(warning: Warning): void;
}

export function newCounts(): TrafficCounts {
  return {
    messagesSent: 0,
    messagesReceived: 0,
    bytesSent: 0,
    bytesReceived: 0,
    replayed: 0,
    dropped: 0,
    reconnects: 0,
    failovers: 0,
    failbacks: 0,
    faults: 0,
    resets: 0,
  };
}

export function addCounts(total: TrafficCounts, more: TrafficCounts): void {
  for (const key of Object.keys(total) as (keyof TrafficCounts)[]) total[key] += more[key];
}
