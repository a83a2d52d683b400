import type { AddressInfo } from 'node:net';
import type { Acceptor, ConnectRequest, ListenRequest } from '@verbline/core';
import type { PortAttributes } from '../device/device.js';
import type { PortInfo } from '../device/provider.js';
import type { Quirks } from '../device/quirks.js';
import type { Endpoint } from '../endpoint.js';

export const LISTEN_BACKLOG = 1024;
export const RETRY_COUNT = 7;

export interface Ends {
  local: AddressInfo;
  remote: AddressInfo;
}

/** An endpoint that is being set up. */
export interface PendingEndpoint {
  endpoint: Endpoint;
  port: PortAttributes;
  ends: Ends;
  quirks: Quirks;
}

/** Makes a queue pair within the transport's limits, or throws the reason. A listener passes the peer's record. */
export type OpenEndpoint = (port: PortInfo, ends: Ends, record?: Buffer) => PendingEndpoint;

/** Takes a peer's request. `accept` must reject the peer and throw once the signal aborts, which it may have already. */
export type OnRequest = (peer: AddressInfo, accept: (signal: AbortSignal) => Promise<PendingEndpoint>) => void;

/** A way to set up connections. It carries either wire's handshake, and gives endpoints whose queue pairs can send. */
export interface Connector {
  /** The likely causes of a dial that reaches its deadline. */
  readonly timeoutHint: string;
  /** Whether it uses rdma-cm, which tells a peer of a disconnect. */
  readonly usesCm: boolean;
  connect(request: ConnectRequest, open: OpenEndpoint): Promise<PendingEndpoint>;
  /** `port` is absent for a wildcard address. */
  listen(request: ListenRequest, open: OpenEndpoint, onRequest: OnRequest): Promise<Acceptor & { port?: PortInfo }>;
}
