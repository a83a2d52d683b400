// For sibling packages. Users cannot import this file, so it may change freely.
export { backoff } from './connection/dialer.js';
export { openMessenger } from './messenger.js';
export { Semaphore } from './semaphore.js';
export * from './wire/auth.js';
export { type Body, timestamp } from './wire/control.js';
export { crc } from './wire/crc.js';
export * from './wire/encoding.js';
export * from './wire/entity.js';
export * from './wire/entity-address.js';
