// For sibling packages: real `net.Socket`s over connections. Apart from the rest, since it loads `node:tls`.
export { adopt, asSocket, attachConnection, tlsAbove, tlsOver, watchTls, wrapConnection } from './socket/net-socket.js';
export { explanationOf, StreamHandle, statusOf } from './socket/stream-handle.js';
