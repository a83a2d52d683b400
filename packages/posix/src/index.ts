export { posix } from './backend.js';
