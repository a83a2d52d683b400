export type * from './api/contract.js';
export type * from './api/stats.js';
export type * from './backend/backend.js';
export type { Setting } from './backend/spec-schema.js';
export { BaseConnection, type BaseConnectionOptions } from './socket/base-connection.js';
export { type OpenOptions, openBackend } from './transport/open-backend.js';
export { formatAddress, parseAddress } from './util/address.js';
export type { Emitter } from './util/emitter.js';
export { type ErrorDetails, VerblineError } from './util/errors.js';
