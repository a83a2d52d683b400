// For sibling packages. Users cannot import this file, so it may change freely.
export { createRegistry } from './built-in.js';
export { type Configured, configure } from './configure.js';
export { openLogFile } from './daemon.js';
export { fallbackHosts, networkAddress } from './network-address.js';
export { checkPortRange } from './network-transport.js';
export { NetworkView } from './network-view.js';
export { openMember } from './open-network.js';
export { parseRoutes, type Route } from './routes.js';
export { settingGroups, settingKinds } from './setting-groups.js';
export { mustHaveAddress, openStackNetwork } from './stack.js';
export { localAddresses, parseSubnets } from './subnets.js';
