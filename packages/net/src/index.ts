import { guardSends } from './send-guard.js';

export { attach } from './attach.js';
export { createSocket, type SocketOptions } from './socket.js';

guardSends();
