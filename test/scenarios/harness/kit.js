// The names that a function may use when a peer runs it.
export { once } from 'node:events';
export { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
export { createTransport } from 'verbline';
export * from './devices.js';
export * from './holdings.js';
export * from './traffic.js';
