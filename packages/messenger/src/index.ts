export type * from './api.js';
export type * from './heartbeats/api.js';
export { createHeartbeats } from './heartbeats/heartbeats.js';
export { type JsonMessage, type JsonSchemas, jsonMessage } from './json.js';
export { createMessenger } from './messenger.js';
export type { PolicyName } from './policy.js';
export { messengerSettings } from './settings.js';
export type { EntityType } from './wire/entity.js';
