export type { Config } from './config.js';
export { type LoadOptions, readConfig } from './load-config.js';
export type { Origin } from './origin.js';
