// For sibling packages. Users cannot import this file, so it may change freely.

export { parseCommandLine } from './command-line.js';
export { loadClientConfig } from './configuration.js';
