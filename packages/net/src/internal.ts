// For sibling packages. Users cannot import this file, so it may change freely.
export { checkTransport } from './check-transport.js';
export { serve } from './server.js';
export { connect } from './socket.js';
