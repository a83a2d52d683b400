// For sibling packages. Users cannot import this file, so it may change freely.

export { type CounterRise, fetchPorts, isFaultCounter, lazyPort, risenCounters } from './api/port-counters.js';
export { DEFAULT_MS_TYPE, parseMsType } from './backend/ms-type.js';
export {
  type Carrier,
  MAX_TRANSFER_BYTES,
  type MemorySharing,
  ONE_SIDED,
  type OneSidedConnection,
  type OneSidedDial,
  type OneSidedListen,
  REGION_SETTINGS,
  type RegionDevice,
  type RegionMemory,
  type RegionService,
  type RegionSettings,
  regionSettingsOf,
  SECRET_BYTES,
  type Transfer,
} from './backend/one-sided.js';
export type { KnownBackend } from './backend/parse-settings.js';
export { type AnySetting, parseSettings, parseSpecs, readSetting } from './backend/parse-settings.js';
export { BackendRegistry } from './backend/registry.js';
export { type SettingSpec, spec, type ValuesOf } from './backend/setting-spec.js';
export { lazySchemaOf } from './backend/spec-schema.js';
export { type Accepted, listenAndMove, type MovingAcceptor } from './move/acceptor.js';
export { findOnHostAdvert } from './move/advert.js';
export { awaitCall } from './move/call-back.js';
export type {
  AcceptRequest,
  Ends,
  Expectation,
  FromList,
  InBand,
  Member,
  Move,
  OnHost,
  SocketAcceptor,
} from './move/contract.js';
export { refusalOf } from './move/contract.js';
export { dialExpecting, expectOnHost } from './move/dial-expecting.js';
export { GroupDriver } from './move/group-driver.js';
export { BYTES_EACH_WORK_UNIT_LOG2, PollLoop, type PollTarget } from './poll/poll-loop.js';
export type { Confirmations, Pipe } from './socket/pipe.js';
export { PipeSocket } from './socket/pipe-socket.js';
export { MAX_CHUNK_BYTES, newChunk, prepareChunk, ReceiveBuffer } from './socket/receive-buffer.js';
export { allocate, DRIVERS, driversOf, type NamedDriver, sharedBytes } from './transport/allocate.js';
export { isClusterWorker } from './transport/cluster.js';
export { checkDial, type Dial, noCommonType } from './transport/dial.js';
export type { DriverTransport } from './transport/driver-transport.js';
export { resetWithError } from './transport/flush.js';
export { QueueingListener } from './transport/listener.js';
export { commonOf, openDriver, openKnownBackend, transportSpecs } from './transport/open-backend.js';
export { resolveHost } from './transport/resolve.js';
export { descriptorOf, dialTcp, labelled, listenTcp, POSIX_TYPE, unreportedError } from './transport/tcp.js';
export {
  addressInfo,
  canonicalAddress,
  dialledAddress,
  isLoopback,
  isWildcard,
  LOOPBACK,
  servingAddresses,
  unmapped,
  withOnePort,
  withoutBrackets,
  withoutZone,
} from './util/address.js';
export {
  bytesOf,
  checkHost,
  checkInteger,
  checkObject,
  checkPort,
  checkSignal,
  checkTimeout,
  checkTransport,
  hostIn,
  invalidArgument,
  invalidSecretArgument,
  MAX_TIMEOUT,
} from './util/arguments.js';
export * from './util/deadline.js';
export { diagnostic, warningSink } from './util/diagnostics.js';
export { Emitter } from './util/emitter.js';
export { abortError, addHint, closedError, errorCode, OtherHostError, socketError } from './util/errors.js';
export { noteAllocation } from './util/garbage.js';
export { Queue } from './util/queue.js';
export { escapeText, formatBytes, nearest } from './util/text.js';
export { clearImmediate, clearInterval, clearTimeout, setImmediate, setInterval, setTimeout } from './util/timers.js';
