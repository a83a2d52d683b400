export { createTransport } from './create-transport.js';
