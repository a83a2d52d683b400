export type { ConformanceOptions } from './options.js';
export { type ConformanceCase, conformanceCases } from './suite.js';
