import type { Emitter, Transport } from '@verbline/core';
import type { CounterRise } from '@verbline/core/api/port-counters';
import type { BindOptions, CommonOptions } from '../api.js';

/** `front` is the public network and `back` the cluster's. */
export type HeartbeatNetwork = 'front' | 'back';

export interface HeartbeatAddresses {
  front: string;
  back?: string;
}

export interface HeartbeatOptions extends CommonOptions {
  front: Transport;
  /** Left out where there is only one network. */
  back?: Transport;
  /** Where to listen, if not on each transport's default. */
  bind?: Partial<Record<HeartbeatNetwork, BindOptions>>;
}

export type { CounterRise };

export interface HeartbeatReport extends Pick<HeartbeatStatus, 'peer' | 'network' | 'address'> {
  /** The last answer before the silence, or when the watch began if none ever came. */
  since: Date;
  /** The counters of our own ports on that network that have risen since about then, errors first. */
  counters: CounterRise[];
  /** Why the last connection or dial failed, if one did. */
  error: Error | undefined;
  /** All of it in a line, for a log. */
  message: string;
}

export interface HeartbeatStatus {
  peer: string;
  network: HeartbeatNetwork;
  address: string;
  /** `waiting` until the first answer. */
  state: 'waiting' | 'up' | 'down';
  lastAnswer: Date | undefined;
  /** Milliseconds that the last answer took. */
  roundTrip: number | undefined;
  sent: number;
  answered: number;
  /** Heartbeats that had no answer within `osd_heartbeat_interval`. */
  missed: number;
}

export interface HeartbeatEvents {
  /** A peer has not answered on one network for `osd_heartbeat_grace`. With no listener it is a warning. */
  down: [report: HeartbeatReport];
  /** A peer that was reported answers again. */
  up: [report: HeartbeatReport];
  /** A listener can accept no more. Thrown if nobody learns it. */
  error: [error: Error];
}

export interface Heartbeats extends Emitter<HeartbeatEvents>, AsyncDisposable {
  /** To hand to the peers that are to watch us. */
  readonly addresses: HeartbeatAddresses;
  /** Starts to watch a peer, such as `'osd.4'`, on each network that both have. A second call replaces the first. */
  watch(peer: string, addresses: HeartbeatAddresses): void;
  unwatch(peer: string): void;
  /** One entry for each peer and network. */
  status(): HeartbeatStatus[];
  /** Leaves the transports open. May be called twice. */
  close(): Promise<void>;
}
