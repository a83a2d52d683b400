export { formatAddress, parseAddress } from './address.js';
export type {
  Acceptor,
  Backend,
  BackendContext,
  ConnectRequest,
  Driver,
  ListenRequest,
  ProbeResult,
  Warning,
} from './backend.js';
export { BaseConnection, type BaseConnectionOptions } from './base-connection.js';
export type {
  Connection,
  ConnectOptions,
  DialOptions,
  Listener,
  ListenerEvents,
  ListenOptions,
  Transport,
  TransportAddress,
} from './contract.js';
export type { Emitter } from './emitter.js';
export { type ErrorDetails, VerblineError } from './errors.js';
export { type OpenOptions, openBackend } from './open-backend.js';
export { type Setting, setting } from './setting.js';
export type {
  ConnectionStats,
  PortStats,
  RdmaConnectionStats,
  RdmaCounts,
  RdmaTransportStats,
  TransportStats,
} from './stats.js';
