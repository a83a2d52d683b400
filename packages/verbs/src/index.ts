// For the backends and the command. Users cannot import this package, so it may change freely.
export { CephCmDriver } from './ceph/cm-driver.js';
export { CEPH_RNR_RETRY, CephDriver } from './ceph/driver.js';
export type { CephWire } from './ceph/wire.js';
export type { DeviceLimits, Path, PortAttributes } from './device.js';
export type { DeviceKind, Fabric, Gid, HostAddress, PortInfo } from './fabric.js';
export { callFailed } from './failures.js';
export { hostFabric } from './host/host-fabric.js';
export { surveyHost } from './host/probe.js';
export { isSoftwareDevice, listFolder, readText } from './host/sysfs.js';
export { type VerbsSettings, verbsSettings } from './settings.js';
export { CmDriver } from './setup/cm-driver.js';
export { refusedBy } from './setup/cm-errors.js';
export { formatGid, gidOfAddress, isIPv4Gid, isLinkLocalGid, isLoopback } from './setup/gid.js';
export {
  decodeHello,
  encodeHello,
  encodeRefusal,
  type Hello,
  type HelloKind,
  type QpEndpoint,
  Refusal,
  recordLength,
  termsOf,
} from './setup/hello.js';
export { Locator, type PortGid, samePort, typeForKind } from './setup/locator.js';
export { Newcomers } from './setup/newcomers.js';
export { probeBackend } from './setup/probe.js';
export { type Ends, type Opening, portIsDown, Site } from './setup/site.js';
export { sourceAddressFor } from './setup/source-address.js';
export { ACK_TIMEOUT, inOurClass, LISTEN_BACKLOG, RETRY_COUNT, RNR_RETRY } from './setup/transitions.js';
