// The names that a function may use when a peer runs it.
export { once } from 'node:events';
export { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
export { allocate, createTransport, register } from 'verbline';
export { exposeRegion, openRegion } from 'verbline/rma';
export * from '../../traffic.js';
export { eventually } from '../../wait.js';
export * from './devices.js';
export * from './resources.js';
