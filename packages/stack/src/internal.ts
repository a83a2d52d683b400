// For sibling packages. Users cannot import this file, so it may change freely.
export { createRegistry } from './built-in.js';
export { type Configured, configure, load } from './configure.js';
export { openLogFile } from './daemon.js';
export type { ListTransport } from './list-transport.js';
export { fallbackHosts, networkAddress } from './network-address.js';
export { checkPortRange, NetworkTransport } from './network-transport.js';
export { NetworkView } from './network-view.js';
export { openList, openMember } from './open-network.js';
export { localAddresses, parseRoutes, type Route } from './routes.js';
export { settingGroups, settingKinds } from './setting-groups.js';
export { mustHaveAddress, openStackNetwork } from './stack.js';
