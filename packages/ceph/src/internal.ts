// For sibling packages. Users cannot import this file, so it may change freely.
export { loadClientConfig } from './configuration.js';
