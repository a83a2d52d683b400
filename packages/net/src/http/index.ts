import { guardSends } from '../send-guard.js';

export { asSocket } from '@verbline/core/socket/net-socket';
export { serve } from '../server.js';
export { createAgent, createHttpsAgent } from './agent.js';
export { type Connector, type ConnectorOptions, createConnector } from './connector.js';
export { createHttp2Connection } from './origin.js';

guardSends();
