export type { Config, Origin } from '@verbline/config';
export type {
  Acceptor,
  Backend,
  BackendContext,
  Connection,
  ConnectionStats,
  ConnectOptions,
  ConnectRequest,
  DialOptions,
  Driver,
  Listener,
  ListenerEvents,
  ListenOptions,
  ListenRequest,
  OnRead,
  PortStats,
  ProbeResult,
  RdmaConnectionStats,
  RdmaCounts,
  RdmaTransportStats,
  Transport,
  TransportAddress,
  TransportStats,
  Warning,
} from '@verbline/core';
export { allocate, formatAddress, parseAddress, type Registration, register, VerblineError } from '@verbline/core/lean';
export { type DaemonizeOptions, daemonize, ready } from './daemon.js';
export { type ConfigOptions, createStack, createTransport, loadConfig } from './entry.js';
export type { Settings, SettingValues } from './settings.js';
export type { Stack, StackOptions, TransportOptions } from './stack.js';
