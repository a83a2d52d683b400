export type * from './api.js';
export { connectMonitors } from './connect.js';
