// For the backends and the command. Users cannot import this package, so it may change freely.
export { CmConnector } from './connect/cm-connector.js';
export type { CmRules } from './connect/cm-rules.js';
export {
  type Connector,
  type ConnectorAcceptor,
  type Ends,
  type OpenEndpoint,
  type PendingEndpoint,
  RETRY_COUNT,
} from './connect/connector.js';
export { type PortGid, PortResolver, samePort, typeForKind } from './connect/port-resolver.js';
export type { SetupSocket } from './connect/setup-socket.js';
export { sourceAddressFor } from './connect/source-address.js';
export type { CmEvent } from './device/cm.js';
export type { DeviceLimits, Path, QpAttributes } from './device/device.js';
export { callFailed, portIsDown, protocolError } from './device/errors.js';
export { carries, formatGid, gidOfAddress } from './device/gid.js';
export type { Gid, PortInfo, Provider } from './device/provider.js';
export { DEFAULT_QUIRKS, type DeviceIdentity, NO_BUFFERS, powerOfTwoAbove, type Quirks } from './device/quirks.js';
export { createVerbsDriver } from './driver.js';
export type { Endpoint } from './endpoint.js';
export { checkPrerequisites } from './native/probe.js';
export { nativeProvider } from './native/provider.js';
export { isSoftwareDevice, listFolder, readText } from './native/sysfs.js';
export { probeBackend } from './probe.js';
export type { HandshakeKind } from './protocol/protocol.js';
export { checkRecord, Kind, withPrefix } from './protocol/records.js';
export { type VerbsSettings, verbsSpecs } from './settings.js';
export { READS_IN_FLIGHT } from './wires.js';
