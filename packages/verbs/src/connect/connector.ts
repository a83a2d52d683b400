import type { ConnectRequest } from '@verbline/core/backend/backend';
import type { Ends } from '@verbline/core/move/contract';
import type { PortAttributes } from '../device/device.js';
import type { PortInfo } from '../device/provider.js';
import type { Quirks } from '../device/quirks.js';
import type { Endpoint } from '../endpoint.js';
import type { SetupSocket } from './setup-socket.js';

export type { Ends };

export const LISTEN_BACKLOG = 1024;
export const RETRY_COUNT = 7;

/** An endpoint that is being set up. */
export interface PendingEndpoint {
  endpoint: Endpoint;
  port: PortAttributes;
  ends: Ends;
  quirks: Quirks;
}

/** Makes a queue pair within the transport's limits, or throws the reason. A listener passes the peer's record. */
export type OpenEndpoint = (port: PortInfo, ends: Ends, record?: Buffer) => PendingEndpoint;

/**
 * A way to join two queue pairs, once their processes are connected by TCP. It gives endpoints that can send, and aborts
 * those that it does not give.
 */
export interface Connector {
  /** Whether it uses rdma-cm, which tells a peer of a disconnect. */
  readonly usesCm: boolean;
  /** The likely causes of a dial that reaches its deadline. */
  readonly timeoutHint: string;
  /** The port that would serve a local address. Throws the reason if none would. */
  portFor(address: string): PortInfo;
  dial(socket: SetupSocket, open: OpenEndpoint): Promise<PendingEndpoint>;
  /** With no socket, as Ceph dials under rdma-cm. */
  dialAlone?(request: ConnectRequest, open: OpenEndpoint): Promise<PendingEndpoint>;
  /** For the connections of one listener. */
  createAcceptor(): ConnectorAcceptor;
}

export interface ConnectorAcceptor {
  /** Readies it for a local address, as `portFor` checks one. */
  bind(address: string): PortInfo;
  accept(socket: SetupSocket, open: OpenEndpoint): Promise<PendingEndpoint>;
  close(): void;
}
