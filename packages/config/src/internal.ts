// For sibling packages. Users cannot import this file, so it may change freely.
export { MONITOR_PORTS, type MonitorAddress, parseAddressVectors, parseMonHost } from './addresses.js';
export { createCatalog, type SettingGroup } from './catalog.js';
export { cephDifferences } from './ceph-differences.js';
export { cephRefusals } from './ceph-syntax.js';
export { CephValues, cephTransport } from './ceph-values.js';
export { LayeredConfig } from './config.js';
export { entriesFor } from './config-file.js';
export { parseIni } from './ini.js';
export { isSecret, NETWORKS, type NetworkName, networkKey, normalizeKey } from './keys.js';
export { checkLoadOptions, loadWithGroups, monitorGroup } from './load-config.js';
export { monitorSpecs } from './monitor-settings.js';
export { type Assignment, formatOrigin } from './origin.js';
export type { Problem } from './problems.js';
export { codeSources, readSources, type Sources } from './sources.js';
export { readTextFile } from './text-file.js';
