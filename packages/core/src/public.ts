// verbline/core. It is apart from the index, so that sibling packages do not load zod.

export { setting } from './backend/setting.js';
export * from './index.js';
