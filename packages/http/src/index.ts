export { createAgent, createHttpsAgent } from './agent.js';
export { asSocket } from './as-socket.js';
export { type Connector, type ConnectorOptions, createConnector } from './connector.js';
export { createHttp2Connection } from './http2.js';
export { serve } from './serve.js';
