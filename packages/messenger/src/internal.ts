// For sibling packages. Users cannot import this file, so it may change freely.
export { openMessenger } from './messenger.js';
export * from './wire/auth.js';
export { crc } from './wire/crc.js';
export * from './wire/encoding.js';
export * from './wire/entity.js';
export * from './wire/entity-address.js';
