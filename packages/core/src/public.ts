// verbline/core. Sibling packages import the two parts, so that only those that need zod load it.
export * from './index.js';
export { setting } from './schema.js';
