export type {
  BindOptions,
  Claim,
  Drop,
  DroppedMessage,
  Handler,
  HandlerOptions,
  IncomingRequest,
  Message,
  Messenger,
  MessengerEvents,
  MessengerOptions,
  MessengerSettings,
  MessengerStats,
  OutgoingMessage,
  Payload,
  Refusal,
  ReplyOptions,
  RequestOptions,
  Segment,
  SendOptions,
  Session,
  SessionEvents,
  SessionOptions,
  SessionState,
  SessionStats,
  StateCause,
  StateChange,
  StreamHandler,
  TlsOptions,
  TrafficCounts,
} from './api.js';
export type {
  CounterRise,
  HeartbeatAddresses,
  HeartbeatEvents,
  HeartbeatNetwork,
  HeartbeatOptions,
  HeartbeatReport,
  HeartbeatStatus,
  Heartbeats,
} from './heartbeats/api.js';
export { createHeartbeats } from './heartbeats/heartbeats.js';
export { type JsonMessage, type JsonSchemas, jsonMessage } from './json.js';
export { createMessenger } from './messenger.js';
export type { PolicyName } from './policy.js';
export { messengerSettings } from './settings-schema.js';
export type { EntityType } from './wire/entity.js';
