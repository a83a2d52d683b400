export type {
  CallOptions,
  CommandError,
  CommandOptions,
  CommandReply,
  MonitorClient,
  MonitorClientEvents,
  MonitorClientOptions,
  MonitorCommand,
  MonitorInfo,
  MonitorSession,
  Monmap,
  PingReply,
} from './api.js';
export { connectMonitors } from './connect.js';
