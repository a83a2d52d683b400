// For sibling packages: the few modules of core that importing verbline and using TCP need.

export { DEFAULT_MS_TYPE } from './backend/ms-type.js';
export { allocate, type Registration, register } from './transport/allocate.js';
export { announceListening, isClusterWorker, joinCluster, unsupportedNode } from './transport/cluster.js';
export { DEFAULT_TIMEOUTS, DriverTransport, transportsInUse } from './transport/driver-transport.js';
export { openKnownBackend } from './transport/open-backend.js';
export { asConnection, dialTcp, listenTcp, listenUnrouted, POSIX_TYPE, UNROUTED } from './transport/tcp.js';
export { addressInfo, formatAddress, parseAddress, unmapped } from './util/address.js';
export { checkInteger, checkObject, checkTimeout, invalidArgument, MAX_TIMEOUT } from './util/arguments.js';
export { addHint, errorCode, socketError, VerblineError } from './util/errors.js';
export { packageFolder, requireInstalled } from './util/package.js';
export { setImmediate } from './util/timers.js';
