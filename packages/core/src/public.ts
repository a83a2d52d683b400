// verbline/core. Sibling packages import the two parts, so that only those that need zod load it.

export { setting } from './backend/setting.js';
export * from './index.js';
