export type {
  Connection,
  ConnectOptions,
  DialOptions,
  Listener,
  ListenerEvents,
  ListenOptions,
  OnRead,
  Transport,
  TransportAddress,
} from './api/contract.js';
export type {
  ConnectionStats,
  PortStats,
  RdmaConnectionStats,
  RdmaCounts,
  RdmaTransportStats,
  TransportStats,
} from './api/stats.js';
export type {
  Acceptor,
  Backend,
  BackendContext,
  ConnectRequest,
  Driver,
  ListenRequest,
  ProbeResult,
  Warning,
} from './backend/backend.js';
export type { Setting } from './backend/setting.js';
export { BaseConnection, type BaseConnectionOptions } from './socket/base-connection.js';
export { type OpenOptions, openBackend } from './transport/open-backend.js';
export { formatAddress, parseAddress } from './util/address.js';
export type { Emitter } from './util/emitter.js';
export { type ErrorDetails, VerblineError } from './util/errors.js';
