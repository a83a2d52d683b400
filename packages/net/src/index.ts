export { attach } from './attach.js';
export { createSocket, type SocketOptions } from './socket.js';
